package lint

var undeclaredProgram = rule{name: "undeclared_program", check: func(*facts, *reporter) {}} // SKELETON
