package proc

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A sealed command is stopped when it passes one of these. Resource limits would not do: root is
// exempt from the one on processes, and those on memory count a single process, and space that it never uses.
const (
	maxProcesses = 512
	maxMemory    = 4 << 30
	// memoryShare is the part of the machine's memory that is the limit on a small one.
	memoryShare = 4
	watchEvery  = 50 * time.Millisecond
)

// watch sends the limit that the command below pid has passed, should it do so before done is closed.
func (c Command) watch(pid int, done <-chan struct{}) <-chan string {
	if !c.Sandbox.Sealed {
		return nil
	}
	w := watcher{root: strconv.Itoa(pid), dir: c.Dir, memory: memoryLimit(), room: freeSpace(c.Dir)}
	w.ownDevices = c.Sandbox.Kind == SandboxBwrap
	exceeded := make(chan string, 1)
	go func() {
		tick := time.NewTicker(watchEvery)
		defer tick.Stop()
		for {
			select {
			case <-done:
				return
			case <-tick.C:
			}
			if limit := w.exceeded(); limit != "" {
				exceeded <- limit
				return
			}
		}
	}()
	return exceeded
}

type watcher struct {
	root, dir string
	// ownDevices is set if /dev, whose files are in memory, is the command's own.
	ownDevices bool
	memory     uint64
	// room is the free space in dir at the start.
	room uint64
}

func (w watcher) exceeded() string {
	pids := family(w.root)
	if len(pids) > maxProcesses {
		return fmt.Sprintf("%d processes", maxProcesses)
	}
	for _, pid := range pids {
		// Should the machine run out first, the kernel ends these and not the user's own.
		_ = os.WriteFile("/proc/"+pid+"/oom_score_adj", []byte("1000"), 0)
	}
	var inDevices uint64
	if w.ownDevices {
		inDevices = deviceMemory(pids[len(pids)-1])
	}
	// The first sum is quick, but counts what forked workers share once for each of them.
	if inDevices+sum(pids, residentMemory) > w.memory && inDevices+sum(pids, ownShareOfMemory) > w.memory {
		return fmt.Sprintf("%d MiB of memory", w.memory>>20)
	}
	if free := freeSpace(w.dir); free < w.room/2 {
		return "half of the free disk space"
	}
	return ""
}

// family returns a process and those below it, or enough of them to show that they are too many.
func family(root string) []string {
	pids := []string{root}
	for i := 0; i < len(pids) && len(pids) <= maxProcesses; i++ {
		tasks := "/proc/" + pids[i] + "/task/"
		threads, _ := os.ReadDir(tasks)
		for _, thread := range threads {
			pids = append(pids, strings.Fields(string(appendFile(nil, tasks+thread.Name()+"/children")))...)
		}
	}
	return pids
}

func sum(pids []string, of func(pid string) uint64) (total uint64) {
	for _, pid := range pids {
		total += of(pid)
	}
	return total
}

// residentMemory returns the bytes that a process holds and that no file on disk backs.
func residentMemory(pid string) uint64 {
	return sumFields(appendFile(nil, "/proc/"+pid+"/status"), "RssAnon", "RssShmem", "VmSwap")
}

// ownShareOfMemory is residentMemory with each shared page divided among those who share it.
func ownShareOfMemory(pid string) uint64 {
	rollup := appendFile(nil, "/proc/"+pid+"/smaps_rollup")
	if !bytes.Contains(rollup, []byte("\nPss_Anon:")) { // the kernel is older than 5.3, or will not tell
		return residentMemory(pid)
	}
	return sumFields(rollup, "Pss_Anon", "Pss_Shmem", "SwapPss")
}

// sumFields adds up the bytes of some lines such as "RssAnon: 120 kB".
func sumFields(text []byte, names ...string) (total uint64) {
	for _, name := range names {
		_, rest, _ := bytes.Cut(text, []byte("\n"+name+":"))
		number, _, _ := bytes.Cut(rest, []byte("kB"))
		kilobytes, _ := strconv.ParseUint(string(bytes.TrimSpace(number)), 10, 64)
		total += kilobytes << 10
	}
	return total
}

// deviceMemory returns the size of the files in a process's /dev/shm, unless that is still the machine's.
func deviceMemory(pid string) uint64 {
	const shm = "/dev/shm"
	path := "/proc/" + pid + "/root" + shm
	theirs, err := os.Stat(path)
	if err != nil {
		return 0
	}
	var space unix.Statfs_t
	if ours, _ := os.Stat(shm); os.SameFile(ours, theirs) || unix.Statfs(path, &space) != nil {
		return 0
	}
	return (space.Blocks - space.Bfree) * uint64(space.Bsize)
}

func memoryLimit() uint64 {
	var machine unix.Sysinfo_t
	if unix.Sysinfo(&machine) != nil {
		return maxMemory
	}
	total := uint64(machine.Totalram) //nolint:unconvert // it has 32 bits on some machines
	return min(maxMemory, total*uint64(machine.Unit)/memoryShare)
}

// freeSpace returns the bytes that can still be written below dir. A directory that is gone is not a full one.
func freeSpace(dir string) uint64 {
	var space unix.Statfs_t
	for unix.Statfs(dir, &space) != nil && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return space.Bavail * uint64(space.Bsize)
}
