package lint

var undeclaredPackage = rule{name: "undeclared_package", check: func(f *facts, r *reporter) {
	for _, imp := range f.undeclared {
		message := imp.Package + " is imported, and the skill neither declares it nor says to install it"
		if imp.Misplaced != "" {
			message = imp.Package + " is imported, and " + imp.Misplaced
		}
		if imp.MayCome {
			message += ", though it may come with another package"
		}
		r.report(problem{
			kind:    imp.Kind,
			at:      imp.Place,
			subject: imp.Package,
			message: message,
			fix:     imp.Fix,
			certain: imp.Certain,
			edits:   imp.Edits(f.editor),
		})
	}
}}
