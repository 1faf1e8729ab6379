// Command notices prints the licence notices of Go and of every module in some programs.
// It needs only the standard library, so that the Dockerfile can run it too.
package main

import (
	"context"
	"debug/buildinfo"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_.].*)?$`)
	capital    = regexp.MustCompile(`[A-Z]`)
)

func main() {
	log.SetFlags(0)
	if err := printNotices(os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func printNotices(out io.Writer, programs []string) error {
	env, err := exec.CommandContext(context.Background(), "go", "env", "GOROOT", "GOMODCACHE").Output()
	if err != nil {
		return fmt.Errorf("cannot ask go for its folders: %w", err)
	}
	root, cache, _ := strings.Cut(strings.TrimSpace(string(env)), "\n")
	folders := map[string]string{}
	for _, program := range programs {
		info, err := buildinfo.ReadFile(program)
		if err != nil {
			return err
		}
		folders[info.GoVersion] = root
		for _, module := range info.Deps {
			// The provider replaces the root module, which is ours.
			if module.Replace != nil {
				continue
			}
			// The cache writes a capital as ! and the small letter.
			name := module.Path + "@" + module.Version
			folders[name] = filepath.Join(cache, strings.ToLower(capital.ReplaceAllString(name, "!$0")))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if err := printFolder(out, name, os.DirFS(folders[name])); err != nil {
			return fmt.Errorf("cannot read the notices of %s: %w", name, err)
		}
	}
	return nil
}

// printFolder also looks below the root, where a module has the notices of code that it has copied.
func printFolder(out io.Writer, name string, folder fs.FS) error {
	found := false
	err := fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{"testdata", "cmd", "test"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir(), !noticeName.MatchString(entry.Name()), path.Ext(file) == ".go":
			return nil
		}
		text, err := fs.ReadFile(folder, file)
		if err == nil {
			_, err = fmt.Fprintf(out, "==== %s: %s\n\n%s\n", name, file, text)
		}
		found = true
		return err
	})
	if err == nil && !found {
		return fs.ErrNotExist
	}
	return err
}
