package lint

var selfInstall = rule{name: "self_install", check: func(*facts, *reporter) {}} // SKELETON
