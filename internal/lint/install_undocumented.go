package lint

var installUndocumented = rule{name: "install_undocumented", check: func(*facts, *reporter) {}} // SKELETON
