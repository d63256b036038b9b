package node

import (
	"embed"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
)

//go:embed hook/report.cjs
var hookFiles embed.FS

var hook = &lang.Hook{
	Files:      hookFiles,
	Variable:   "NODE_OPTIONS",
	Separator:  " ",
	Setting:    requireOption,
	OtherLoads: moduleLoads,
}

func requireOption(dir string) string {
	// NODE_OPTIONS has double quotes and backslashes, and no other quoting.
	escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(dir, "report.cjs"))
	if strings.Contains(escaped, " ") || strings.Contains(escaped, `\`) {
		escaped = `"` + escaped + `"`
	}
	return "--require " + escaped
}

// Bounds on what moduleLoads reads.
const (
	maxModules    = 100
	maxModuleSize = 1 << 20
)

// moduleLoads returns the imports of a script that ran as an ES module, and of its own modules. Node lets a hook
// watch those only from a thread of its own, which would slow each start and change how errors are printed.
// But a module that runs has loaded all that it imports at its top, and import() cannot load an absent package.
func moduleLoads(script string, failed bool) (loads []lang.Load) {
	files := []string{script}
	for i := 0; i < len(files) && i < maxModules; i++ {
		for _, imp := range importsIn(files[i], ownModule(files[i])) {
			found := locateImport(files[i], imp.Name)
			wasLoaded := found != "" && imp.Unconditional()
			if wasLoaded || found == "" && failed && imp.Dynamic && isPackage(imp.Name) {
				by := lang.Frame{File: files[i], Line: imp.Line}
				loads = append(loads, lang.Load{By: by, Module: imp.Name, File: found})
			}
			if wasLoaded && !slices.Contains(files, found) {
				files = append(files, found)
			}
		}
	}
	return loads
}

// ownModule returns the text of a file, unless that is a library's.
func ownModule(file string) string {
	info, err := os.Stat(file)
	isLibrary := strings.Contains(file, "/"+modulesDir+"/")
	if isLibrary || err != nil || !info.Mode().IsRegular() || info.Size() > maxModuleSize {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

func isPackage(module string) bool {
	name := PackageOf(module)
	return name != "" && !strings.Contains(module, ":") && !slices.Contains(builtIn, name)
}

// locateImport returns the file of a relative import, or the package.json of a package; or "".
func locateImport(from, module string) string {
	var candidates []string
	if strings.HasPrefix(module, ".") {
		name := filepath.Join(filepath.Dir(from), module)
		candidates = []string{name, name + ".js", strings.TrimSuffix(name, ".js") + ".ts", name + "/index.ts"}
	}
	for dir := from; isPackage(module) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		candidates = append(candidates, filepath.Join(dir, modulesDir, PackageOf(module), PackageJSON))
	}
	for _, file := range candidates {
		if disk.Exists(file) && !disk.IsDir(file) {
			return file
		}
	}
	return ""
}
