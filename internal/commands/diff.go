package commands

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// DiffOptions say what to compare, and how to show it.
type DiffOptions struct {
	// Old and New are files, folders or "-".
	Old, New string
	// OldSettings are those of the old side. Without them, both sides have the same.
	OldSettings []string

	Markdown, Colour bool
}

// An outcome is what would happen to one order.
type outcome struct {
	order   string
	fate    fate
	changes change.List
}

type fate int

const (
	created fate = iota
	changed
	deleted
)

type differ struct {
	*judge

	old      *oldSide
	outcomes []outcome
	// newBySpec has the new orders, which may be old ones under another name.
	newBySpec map[string]string
}

// Diff prints what would change if the new orders replaced the old ones.
func Diff(o Options, d DiffOptions) error {
	if inputs := slices.Concat(o.Settings, d.OldSettings,
		[]string{d.Old, d.New}); len(slices.DeleteFunc(inputs, func(p string) bool { return p != "-" })) > 1 {
		return errors.New("only one argument can be standard input: save the others in files")
	}
	r, lenient := &reporter{out: o.Stderr}, &reporter{out: o.Stderr, lenient: "on the old side: "}
	j := newJudge(&o, []string{d.New}, r)
	oldSettings := j.byKind
	if len(d.OldSettings) > 0 {
		oldSettings = o.readSettings(d.OldSettings, lenient)
	}
	diff := differ{judge: j, old: readOldSide(&o, d.Old, oldSettings, lenient), newBySpec: map[string]string{}}
	if lenient.faults > 0 {
		return ErrFaults
	}
	if diff.old.hasReader {
		j.earlier = diff.old.fileSet
	}

	for s, api := range j.orders() {
		diff.compare(s, api)
	}
	doubt := ""
	if lenient.hasUnread {
		doubt = notRead
	}
	for _, key := range slices.Sorted(maps.Keys(diff.old.orders)) {
		// An order whose file could not be read is not known to be deleted.
		if f := diff.old.orders[key]; slices.ContainsFunc(r.unreadFiles, func(unread string) bool {
			return d.mayHold(unread, f.file)
		}) {
			doubt = notRead
		} else if !f.isComposed {
			diff.delete(f)
		}
	}
	if r.faults > 0 {
		doubt = count(r.faults, "fault")
	}
	err := writeDiff(o.Stdout, diff.outcomes, len(j.files), doubt, d)
	switch {
	case err != nil:
		return errors.Wrap(err, "cannot write the changes")
	case r.faults > 0:
		return ErrFaults
	case len(diff.outcomes) > 0 || doubt != "":
		return ErrChanges
	default:
		return nil
	}
}

const notRead = "the warnings about orders that were not read"

// mayHold reports whether a file or folder of the new side is where a file of the old side was.
func (d DiffOptions) mayHold(newPath, oldFile string) bool {
	inNew, _ := filepath.Rel(d.New, newPath)
	inOld, _ := filepath.Rel(d.Old, oldFile)
	return d.New == "-" || inNew == "." ||
		strings.HasPrefix(inOld+string(filepath.Separator), inNew+string(filepath.Separator))
}

func (d *differ) compare(s source, api *API) {
	o, faults := d.admit(s, api)
	result := outcome{order: o.name(), fate: created}
	var was before
	if f, existed := d.old.orders[o.key()]; existed {
		delete(d.old.orders, o.key())
		result.fate, was = changed, d.old.open(f)
		o.settings = d.byKind[api.Kind].keptFor(s.Struct, was, &faults)
	} else {
		d.newBySpec[specOf(o)] = o.id()
	}
	req := o.request()
	if result.fate == changed {
		was.edit(api, req)
	}
	details, _ := d.judge.judge(s, o, req, faults)
	if details == nil {
		return
	}

	if result.fate == changed && was.Resources == nil {
		result.changes.Addf(change.Unknown, "The old order or its settings have faults, so it is not known what ends. It is shown as if it were new.")
	}
	now := change.State{Order: req.Composite, Resources: planned(o, details), Source: details.Source}
	changes, _ := api.Compare(was.State, now)
	if result.changes = append(result.changes, changes...); was.Resources != nil {
		result.changes = append(result.changes, unworded(api, was, now, changes)...)
	}
	for _, note := range details.Notes {
		if !strings.Contains(was.said, note) {
			result.changes.Addf(change.NoRisk, "Note: %s", note)
		}
	}
	if len(result.changes) > 0 {
		d.outcomes = append(d.outcomes, result)
	}
}

func (d *differ) delete(f former) {
	was := d.old.open(f)
	o := order{api: f.api, object: was.Order, among: d.old.fileSet}
	changes, faults := f.api.Compare(was.State, change.State{})
	for _, line := range faults.Lines() {
		d.fault(place{file: f.file}, o.name()+": "+line)
	}
	if renamed := d.newBySpec[specOf(o)]; renamed != "" && len(changes) > 0 &&
		pbstruct.At(o.object, "spec", "existingBucket") == nil {
		changes.Addf(changes[0].Risk, "It looks renamed to %s. That is another order, and the data does not move to it.", renamed)
	}
	d.outcomes = append(d.outcomes, outcome{order: o.name(), fate: deleted, changes: changes})
}

func specOf(o order) string {
	return xr.KindOf(o.object) + string(pack(pbstruct.Without(pbstruct.Object(o.object, "spec"), "crossplane")))
}
