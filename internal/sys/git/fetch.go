package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

// unattended are the variables under which git and its helpers ask nothing, and use only ordinary protocols.
var unattended = []string{
	"GIT_ASKPASS=",
	"SSH_ASKPASS_REQUIRE=never",
	"GCM_INTERACTIVE=never",
	"GIT_LFS_SKIP_SMUDGE=1",
	"GIT_ALLOW_PROTOCOL=" + strings.Join(schemes, ":"),
	"LC_ALL=C",
}

var (
	// plainRef has nothing that would make it an option or a refspec.
	plainRef = lazy.Regexp(`^[^-+\s:*^~][^\s:*^~]*$`)
	commitID = lazy.Regexp(`^[0-9a-fA-F]{4,64}$`)
)

// Checkout makes the empty directory dir a work tree of a branch, tag or commit, by default the remote's HEAD.
// No hook runs, and the URL is written nowhere.
func (r Remote) Checkout(ctx context.Context, ref, dir string) error {
	ref = cmp.Or(ref, "HEAD")
	if !plainRef().MatchString(ref) {
		return fmt.Errorf("%q is not the name of a branch, tag or commit", r.hide(ref))
	}
	if err := r.checkout(ctx, ref, Repo{Dir: dir, Env: unattended}); err != nil {
		return cmp.Or(ctx.Err(), errors.New(r.hide(err.Error())))
	}
	return nil
}

func (r Remote) checkout(ctx context.Context, ref string, repo Repo) error {
	settings := []string{
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.logAllRefUpdates=false", // the log would quote the URL
		"-c", "core.autocrlf=false",
		"-c", "gc.auto=0",
		"-c", "maintenance.auto=false",
	}
	if len(r.secrets) > 0 { // a helper would store them
		settings = append(settings, "-c", "credential.helper=")
	}
	run := func(args ...string) error {
		_, err := repo.Run(ctx, slices.Concat(settings, args)...)
		return err
	}
	fetch := func(args ...string) error {
		options := []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
		return run(slices.Concat(options, args)...)
	}
	if err := run("init", "--quiet", "--template="); err != nil {
		return err
	}
	wanted := "refs/fetched"
	refspec := ref + ":" + wanted
	err := fetch("--depth=1", "--", r.address, refspec)
	switch {
	case err == nil:
	case commitID().MatchString(ref): // a server finds no commit by a short ID, and may refuse a whole one
		wanted = ref
		err = fetch("--", r.address, "refs/heads/*:refs/remotes/origin/*", "refs/tags/*:refs/tags/*")
	case strings.Contains(err.Error(), "shallow"): // a server of plain files can only send everything
		err = fetch("--", r.address, refspec)
	}
	if err != nil {
		return err
	}
	commit, err := repo.commit(ctx, wanted)
	if err != nil {
		return fmt.Errorf("it has no commit %s", ref)
	}
	return run("checkout", "--quiet", "--detach", commit, "--")
}
