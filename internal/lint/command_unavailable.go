package lint

var commandUnavailable = rule{name: "command_unavailable", check: func(*facts, *reporter) {}} // SKELETON
