package isolation

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// publicSSHFile matches the paths below ~/.ssh that stay, unless they turn out to hold a key.
var publicSSHFile = regexp.MustCompile(`(^|/)(conf|known_hosts|allowed_signers)|\.d/|(\.pub|\.conf|config)$`)

// withSSH returns the view's covers, with the public part of each SSH directory
// kept, and with the keys that it links to hidden too.
func withSSH(v *View) []cover {
	whole := View{Hide: slices.Clone(v.Hide), SSH: v.SSH, Expose: slices.Clone(v.Expose)}
	for _, dir := range v.SSH {
		if slices.Contains(v.Expose, dir) {
			continue
		}
		_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
			path := filepath.Join(dir, name)
			switch {
			case err != nil || entry.IsDir(): // what cannot be listed stays hidden
			case isPrivateKey(path):
				if entry.Type() == fs.ModeSymlink {
					whole.Hide = append(whole.Hide, path)
				}
			case publicSSHFile.MatchString(name):
				whole.Expose = append(whole.Expose, path)
			}
			return nil
		})
	}
	return whole.covers()
}

func isPrivateKey(path string) bool {
	text := readRegular(path)
	return bytes.Contains(text, []byte("PRIVATE KEY-")) || bytes.HasPrefix(text, []byte("PuTTY-User-Key-File"))
}

// readRegular returns the start of a file, or nothing if it is unreadable or, like a FIFO, might block.
func readRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer closeAll(f)
	text, _ := io.ReadAll(io.LimitReader(f, 1<<20))
	return text
}

// copyDirectories repeats the directories of from, where ssh may want to create control sockets.
func copyDirectories(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, unlisted error) error {
		if unlisted == nil && entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, name), 0o700)
		}
		return nil
	})
}

type sshSettings struct {
	path string
	text []byte
}

var sshInclude = regexp.MustCompile(`(?im)^[ \t]*include[ \t=]+(.*)$`)

// foreignSSHSettings returns the configuration files that ssh would refuse,
// because in a user namespace root's files seem to belong to nobody.
func foreignSSHSettings(userDirs []string) []sshSettings {
	var foreign []sshSettings
	seen := map[string]bool{}
	var visit func(dir, pattern string)
	visit = func(dir, pattern string) {
		if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
			pattern = filepath.Join(dir, "..", rest)
		} else if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(dir, pattern)
		}
		paths, _ := filepath.Glob(pattern) // a bad pattern is for ssh to report
		for _, path := range paths {
			info, err := os.Stat(path)
			text := readRegular(path)
			if err != nil || text == nil || seen[path] {
				continue
			}
			seen[path] = true
			if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Uid != 0 && int(stat.Uid) != os.Getuid() {
				foreign = append(foreign, sshSettings{path, text})
			}
			for _, line := range sshInclude.FindAllSubmatch(text, -1) {
				for included := range strings.FieldsSeq(string(line[1])) {
					visit(dir, strings.Trim(included, `"`))
				}
			}
		}
	}
	visit("/etc/ssh", "ssh_config")
	for _, dir := range userDirs {
		visit(dir, "config")
	}
	return foreign
}
