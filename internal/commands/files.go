package commands

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/manifest"
)

const stdinName = "standard input"

// A file is one that a command may read.
type file struct {
	name string
	// isHidden is set if it is in a folder whose name starts with a dot.
	isHidden bool
	// isStream is set if it can be read only once, as a pipe can.
	isStream bool
}

// A walker finds each file once, also through links.
type walker struct {
	*reporter

	// seen has whether each real path was hidden.
	seen  map[string]bool
	yield func(file) bool
}

// filesIn returns the files that are named, and the YAML and JSON files in the folders.
func filesIn(paths []string, r *reporter) iter.Seq[file] {
	return func(yield func(file) bool) {
		w := walker{reporter: r, seen: map[string]bool{}, yield: yield}
		for _, path := range paths {
			if !w.visit(file{name: filepath.Clean(path)}, true) {
				return
			}
		}
	}
}

func (w *walker) visit(f file, isNamed bool) bool {
	if f.name == "-" && isNamed {
		f.isStream = true
		return !w.isFirstVisit(f) || w.yield(f)
	}
	info, err := os.Stat(f.name)
	base := filepath.Base(f.name)
	isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(base)))
	switch {
	case err != nil && isNamed:
		w.cannotRead(f, err)
	case err != nil:
		// An editor's lock is a link to nothing.
		if !strings.HasPrefix(base, ".") && !f.isHidden {
			w.warn(place{file: f.name}, "is a link to nothing, so it is not read")
		}
	case info.IsDir():
		if !isNamed && base == ".git" {
			return true
		}
		if !isNamed && strings.HasPrefix(base, ".") {
			f.isHidden = true
		}
		return !w.isFirstVisit(f) || w.walk(f)
	case isNamed, isManifest && info.Mode().IsRegular():
		f.isStream = !info.Mode().IsRegular()
		return !w.isFirstVisit(f) || w.yield(f)
	}
	return true
}

func (w *walker) walk(folder file) bool {
	entries, err := os.ReadDir(folder.name)
	if err != nil {
		w.cannotRead(folder, err)
	}
	// A file that is also linked from outside a hidden folder counts as not hidden.
	for _, hidden := range []bool{false, true} {
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), ".") == hidden &&
				!w.visit(file{name: filepath.Join(folder.name, entry.Name()), isHidden: folder.isHidden}, false) {
				return false
			}
		}
	}
	return true
}

func (w *walker) isFirstVisit(f file) bool {
	name := f.name
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	wasHidden, visited := w.seen[name]
	isNowVisible := wasHidden && !f.isHidden
	if visited && !isNowVisible {
		return false
	}
	w.seen[name] = f.isHidden
	return true
}

// cannotRead is a fault even where others are not: the orders in there are unknown.
func (r *reporter) cannotRead(f file, err error) {
	if inner := (&fs.PathError{}); errors.As(err, &inner) {
		err = inner.Err
	}
	if !f.isHidden {
		r.faults++
		r.noteUnread(f.name)
		r.write("error", place{file: f.name}, "cannot read it: "+err.Error())
	}
}

// A source is an object and the file that it came from.
type source struct {
	manifest.Object

	file string
	// under is the path of the part of the object that counts, such as a Composition's input.
	under string
}

func (s source) linesOf(fields ...string) []int {
	for i := range fields {
		fields[i] = s.under + fields[i]
	}
	return s.Lines(fields...)
}

func (s source) at(field string) place { return place{s.file, s.linesOf(field)[0]} }

// load returns a file's name for messages, and its text. With an error, the text may be a part.
func (o *Options) load(f file, mayWant func([]byte) bool) (string, []byte, error) {
	if f.name == "-" {
		text, err := manifest.Load(o.Stdin, 0)
		return stdinName, text, err
	}
	text, err := manifest.LoadFile(f.name, mayWant)
	return f.name, text, err
}
