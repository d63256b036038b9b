// Command agents is the scripted agent that it is named after.
package main

import "skill-publish-verify/internal/testutil/fakeagent"

func main() { fakeagent.Main() }
