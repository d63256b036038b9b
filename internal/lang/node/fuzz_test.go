package node

import "testing"

func FuzzReader(f *testing.F) {
	f.Add("import a from 'a'\ntry { require(`b${c}`) } catch (e) { process.exit(1) }\nawait import('d')", false)
	f.Add("const {execSync: x} = require('child_process')\nx(['a', process.env.B].join(' '), {shell: true})", false)
	f.Add("import type {A} from 'a'\nclass B<T> { c = () => require('d') as T }\nenum E {F}\nmain().catch(f)", true)
	f.Fuzz(func(t *testing.T, script string, isTyped bool) {
		name := "a.js"
		if isTyped {
			name = "a.ts"
		}
		for _, imp := range importsIn(name, script) {
			if imp.Line < 1 || imp.Line > len(script) {
				t.Errorf("%q is imported on line %d", imp.Name, imp.Line)
			}
		}
	})
}
