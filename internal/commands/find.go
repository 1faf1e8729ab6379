package commands

import (
	"bytes"
	"io/fs"
	"iter"
	"strings"

	"github.com/crossplane/function-sdk-go/errors"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/manifest"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A finder finds the orders in files, and reports what only looks like one.
type finder struct {
	*fileSet

	// onResource, if set, gets each composed resource that is beside them.
	onResource func(*structpb.Struct)
	// passedOver is why some files that look like no order were not read. It is told only if no order is found.
	passedOver []string
}

func (f *finder) mayWant(text []byte) bool {
	return f.namesOrderKind(text) || f.hasFieldsOfOrder(text) || f.mayHaveWantedResource(text)
}

func (f *finder) mayHaveWantedResource(text []byte) bool {
	return f.onResource != nil && bytes.Contains(text, []byte(xr.AnnotationKey))
}

func (f *finder) orders() iter.Seq2[source, *API] {
	return func(yield func(source, *API) bool) {
		for file := range filesIn(f.paths, f.reporter) {
			name, text := f.textOf(file)
			for object := range manifest.Objects(text, f.mayWant) {
				s := source{Object: object, file: name}
				if api := f.classify(s); api != nil && !yield(s, api) {
					return
				}
			}
		}
	}
}

// textOf returns no text for a file that is not to be parsed.
func (f *finder) textOf(file file) (string, []byte) {
	name, text, err := f.load(file, f.mayWant)
	at := place{file: name}
	switch {
	case errors.As(err, new(*fs.PathError)):
		f.cannotRead(file, err)
	case file.isHidden:
		if f.looksLikeOrder(text) {
			f.warn(at, "looks like an order, but is in a hidden folder: to check it, name that folder")
		}
	case err != nil:
		f.cannotParse(at, text, err.Error())
	case file.name != "-" && isHelmTemplate(name, text):
		if f.mayHaveOrder(text) {
			f.unreadFiles = append(f.unreadFiles, name)
			f.warn(at, "is a Helm template with an order: to check it, pipe in the output of helm template")
		}
	default:
		return name, text
	}
	return name, nil
}

func (f *finder) cannotParse(at place, text []byte, why string) {
	const maxUnread = 10
	if f.mayHaveOrder(text) || f.mayHaveWantedResource(text) {
		f.noteUnread(at.file)
		f.fault(at, why)
	} else if len(f.passedOver) < maxUnread {
		f.passedOver = append(f.passedOver, printable(at.String()+": "+why))
	}
}

// classify returns the API of an order, and nil for any other object.
func (f *finder) classify(s source) *API {
	if s.Broken != nil {
		f.cannotParse(place{s.file, s.Broken.Line}, s.Text(), s.Broken.Text)
		return nil
	}
	api := f.apiOf(s.Struct)
	switch {
	case api != nil:
		if f.problems(s.file, s.Doubts); s.InArray {
			f.fault(s.at(""), "is in a bare array, which kubectl does not read: put --- between the objects, or put them in a List")
		}
	case f.onResource != nil && xr.KeyOf(s.Struct) != "":
		f.onResource(s.Struct)
	case hasTwoKinds(s.Doubts) && f.mayHaveOrder(s.Text()):
		f.noteUnread(s.file)
		f.problems(s.file, s.Doubts)
	case f.resembled(s.Struct) != nil:
		like := f.resembled(s.Struct)
		f.warn(s.at("kind"), "has a "+like.SignatureField+" like an order, but is not checked: if it is one, write the keys apiVersion, kind, metadata and spec, and the kind "+like.Kind)
	case f.mayBeOurs(s.Struct) != nil:
		f.warn(s.at("kind"), "is not checked, because it has another API group and no "+f.mayBeOurs(s.Struct).SignatureField+": give the platform's Composition with --settings to tell its group")
	case f.holdsOrder(structpb.NewStructValue(s.Struct)):
		f.warn(s.at(""), "has an order inside it, which is not checked: to check it, pipe in what is made from this file")
	}
	return api
}

// hasTwoKinds is true after a forgotten ---. The second object then hides the first.
func hasTwoKinds(doubts []manifest.Problem) bool {
	for _, d := range doubts {
		if strings.Contains(d.Text, `"kind" is given twice`) {
			return true
		}
	}
	return false
}
