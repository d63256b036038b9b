package main

// changedFlag is that of the commands that take many skills or cases.
type changedFlag struct {
	ChangedSince string `placeholder:"REF" help:"Take only what differs from the merge base with REF, uncommitted work included."`
}
