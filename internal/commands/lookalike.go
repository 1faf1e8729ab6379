package commands

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file decides what looks like an order. All of that is checked or reported.

// Rook has an ObjectBucket too, and Kubernetes' multi-tenancy group had a TenantNamespace.
var foreignGroups = []string{"objectbucket.io/", "tenancy.x-k8s.io/"}

// apiOf returns the API that an object is meant for, even with a wrong or missing kind. Else it returns nil.
func (o *Options) apiOf(object *structpb.Struct) *API {
	t, main := xr.TypeOf(object), o.main()
	if slices.ContainsFunc(foreignGroups, func(group string) bool { return strings.HasPrefix(t.APIVersion, group) }) {
		return nil
	}
	if api := o.apiNamed(t.Kind); api != nil && o.isMeantFor(object, api) {
		return api
	}
	if pbstruct.At(object, "apiVersion") == nil && pbstruct.At(object, "metadata") == nil {
		return nil
	}
	// The kind is missing, or is only a part of the main one. A part of another may be a Namespace or a ConfigMap.
	switch bySignature, kind := o.apiBySignature(object), lettersOf(t.Kind); {
	case bySignature == nil:
	case kind == "" && hasSignatureField(object, main), kind == "" && o.isOurs(t):
		return bySignature
	case bySignature == main && strings.Contains(strings.ToLower(main.Kind), kind) && o.mayBeInDefaultGroup(t):
		return main
	}
	return nil
}

// isMeantFor reports whether an object whose kind is near an API's is an order of that API.
func (o *Options) isMeantFor(object *structpb.Struct, api *API) bool {
	t := xr.TypeOf(object)
	if api == o.main() || o.isOurs(t) {
		return true
	}
	// Other projects have kinds that are near those of the further APIs, such as ConfigMapSyncer.
	if t.Kind != api.Kind {
		return false
	}
	return !api.CommonKind || t.APIVersion == "" || hasSignatureField(object, api)
}

// isOurs reports whether a type is in the platform's API group, or the usual one.
func (o *Options) isOurs(t xr.Type) bool {
	inPlatformGroup := o.group != "" && t.Group() == o.group
	return inPlatformGroup || t.Group() == o.main().Group()
}

func (o *Options) mayBeInDefaultGroup(t xr.Type) bool {
	return t.APIVersion == "" || t.Group() == o.main().Group()
}

func hasSignatureField(object *structpb.Struct, api *API) bool {
	return pbstruct.At(object, "spec", api.SignatureField) != nil
}

// apiBySignature returns the API whose signature field an object has, or nil.
// The main one is last, because other orders can have its field too.
func (o *Options) apiBySignature(object *structpb.Struct) *API {
	for i := range slices.Backward(o.APIs) {
		if api := &o.APIs[i]; hasSignatureField(object, api) && o.isDistinguished(object, api) {
			return api
		}
	}
	return nil
}

// isDistinguished reports whether an object is an API's rather than that of another with the same signature field.
func (o *Options) isDistinguished(object *structpb.Struct, api *API) bool {
	if api.DistinguishingFields == nil {
		return true
	}
	kind := lettersOf(xr.KindOf(object))
	hasPartOfKind := kind != "" && strings.Contains(strings.ToLower(api.Kind), kind)
	hasField := func(field string) bool { return pbstruct.At(object, "spec", field) != nil }
	return hasPartOfKind || o.apiNamed(xr.KindOf(object)) == api || slices.ContainsFunc(api.DistinguishingFields, hasField)
}

// mayBeOurs returns the API with a common kind that an object has, unless the platform's group is known.
func (o *Options) mayBeOurs(object *structpb.Struct) *API {
	api := o.apiNamed(xr.KindOf(object))
	if api != nil && api.CommonKind && api.Kind == xr.KindOf(object) && o.group == "" {
		return api
	}
	return nil
}

// resembled returns the API of an object that may as well be something else, or nil.
func (o *Options) resembled(object *structpb.Struct) *API {
	if spec := pbstruct.At(object, "Spec"); spec != nil && o.apiBySignature(object) == nil {
		object = pbstruct.Set(object, spec, "spec")
	}
	switch api, t := o.apiBySignature(object), xr.TypeOf(object); {
	case api == nil:
	case hasSignatureField(object, o.main()) && o.mayBeInDefaultGroup(t):
		return api
	case api == o.main():
	case o.isOurs(t) || o.apiNamed(t.Kind) == api:
		return api
	}
	return nil
}

// apiNamed returns the API of a kind that has at most two typos, or nil.
func (o *Options) apiNamed(kind string) *API {
	i := slices.IndexFunc(o.APIs, func(api API) bool { return api.Kind == kind })
	if i < 0 {
		given := lettersOf(kind)
		i = slices.IndexFunc(o.APIs, func(api API) bool { return isNear(given, strings.ToLower(api.Kind), 2) })
	}
	if i < 0 {
		return nil
	}
	return &o.APIs[i]
}

func lettersOf(kind string) string {
	words := strings.FieldsFunc(norm.NFKC.String(kind), func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ToLower(strings.Join(words, ""))
}

// isNear reports whether some added, lost or wrong letters turn one word into another.
func isNear(a, b string, typos int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" {
		return len(a)+len(b) <= typos
	}
	if typos <= 0 {
		return false
	}
	return isNear(a[1:], b, typos-1) || isNear(a, b[1:], typos-1) || isNear(a[1:], b[1:], typos-1)
}

var (
	kindValue = regexp.MustCompile(`^["']?[\s\p{Z}]*:[\s\p{Z}"']*([\pL-]+)`)
	anyKind   = regexp.MustCompile(`(?m)^[\s{"'-]*kind["']?\s*:`)
)

func (o *Options) namesOrderKind(text []byte) bool {
	return namesKind(text, func(kind string) bool { return o.apiNamed(kind) != nil })
}

// namesKind reports whether text has some kind after a key kind. It is fast enough for any file.
func namesKind(text []byte, isIt func(kind string) bool) bool {
	const reach = 80
	for {
		_, rest, found := bytes.Cut(text, []byte("ind"))
		if !found {
			return false
		}
		if text = rest; len(rest) > 0 && bytes.IndexByte([]byte(`"' :`), rest[0]) >= 0 {
			if m := kindValue.FindSubmatch(rest[:min(len(rest), reach)]); m != nil && isIt(string(m[1])) {
				return true
			}
		}
	}
}

func (o *Options) hasFieldsOfOrder(text []byte) bool {
	return bytes.Contains(text, []byte(o.main().SignatureField)) && bytes.Contains(text, []byte("apiVersion"))
}

// looksLikeOrder is for text that is not parsed.
func (o *Options) looksLikeOrder(text []byte) bool {
	if !o.namesOrderKind(text) {
		return false
	}
	return o.hasFieldsOfOrder(text) || slices.ContainsFunc(o.APIs[1:], func(api API) bool {
		return bytes.Contains(text, []byte(api.Kind)) && bytes.Contains(text, []byte(api.SignatureField))
	})
}

// mayHaveOrder is for text that cannot be parsed. Other kinds often have a label costCenter.
func (o *Options) mayHaveOrder(text []byte) bool {
	isInText := func(group string) bool { return bytes.Contains(text, []byte(group)) }
	if o.namesOrderKind(text) && !slices.ContainsFunc(foreignGroups, isInText) {
		return true
	}
	return o.hasFieldsOfOrder(text) && !anyKind.Match(text)
}

// holdsOrder reports whether a value has a whole order somewhere inside it.
func (o *Options) holdsOrder(v *structpb.Value) bool {
	object := v.GetStructValue()
	if pbstruct.At(object, "kind") != nil && o.apiBySignature(object) != nil && o.apiOf(object) != nil {
		return true
	}
	for _, field := range object.GetFields() {
		if o.holdsOrder(field) {
			return true
		}
	}
	return slices.ContainsFunc(v.GetListValue().GetValues(), o.holdsOrder)
}

// isHelmTemplate reports whether a file is YAML only after Helm has filled it in.
func isHelmTemplate(name string, text []byte) bool {
	if !bytes.Contains(text, []byte("{{")) {
		return false
	}
	folder, _ := filepath.Abs(filepath.Dir(name))
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		chart := filepath.Join(filepath.Dir(folder), "Chart.yaml")
		if _, err := os.Stat(chart); err == nil && filepath.Base(folder) == "templates" {
			return true
		}
	}
	return false
}
