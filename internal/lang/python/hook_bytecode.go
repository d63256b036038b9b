package python

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/self"
)

const hookModule = "_skill_verify"

// compileScript prints the bytecode of its argument in the form of PEP 552 that Python checks against the source.
const compileScript = `import importlib.util as util, marshal, sys
source = sys.argv[1].encode()
code = compile(source, "<hook>", "exec")
sys.stdout.buffer.write(util.MAGIC_NUMBER + b"\3\0\0\0" + util.source_hash(source) + marshal.dumps(code))
`

// placeHookBytecode spares a job's first script the compiling of the hook in dir, which doubles Python's start-up.
func placeHookBytecode(ctx context.Context, files disk.Beneath, dir string, job lang.Toolchain) error {
	bytecode, err := hookBytecode(ctx, job)
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%s.cpython-%d%d.pyc", hookModule, job.Version.Major, job.Version.Minor)
	return files.WriteFile(filepath.Join(dir, "__pycache__", name), bytecode, 0o600)
}

// hookBytecode compiles the hook once for each interpreter. What a job compiled is never shared, as it may be altered.
func hookBytecode(ctx context.Context, job lang.Toolchain) ([]byte, error) {
	cache := self.CacheDir()
	if cache == "" {
		return nil, os.ErrNotExist
	}
	source, err := hookFiles.ReadFile("hook/" + hookModule + ".py")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(cache, "hooks", digest.Of(source, job.Interpreter, job.Version)[:20]+".json")
	// JSON, because Python would fail on bytecode that was cut short, and this shows it.
	var kept []byte
	if disk.ReadJSON(path, &kept) == nil {
		return kept, nil
	}
	var out bytes.Buffer
	argv := []string{job.Interpreter, "-I", "-S", "-X", "utf8", "-c", compileScript, string(source)}
	if _, err := proc.Check(ctx, proc.Command{Argv: argv, Dir: "/", Stdout: &out, Timeout: time.Minute}); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return out.Bytes(), disk.WriteJSON(path, out.Bytes())
}
