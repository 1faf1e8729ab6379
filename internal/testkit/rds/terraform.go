package rds

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// This file does what terraform-provider-aws does: read, compare and apply.

// A state is what Terraform knows of a resource. The provider keeps it only in memory.
type state struct {
	id       string
	fields   *structpb.Struct
	password string
}

// argumentsOf returns a managed resource's arguments. With existing, those of initProvider are left out.
func argumentsOf(o *structpb.Struct, existing bool) (*structpb.Struct, error) {
	s, initial := schemas[pbstruct.Text(o, "kind")], pbstruct.Object(o, "spec", "initProvider")
	want := kube.Merge(s.defaults, initial)
	if existing {
		want = pbstruct.Without(s.defaults, slices.Collect(maps.Keys(initial.GetFields()))...)
	}
	want = pbstruct.Without(kube.Merge(want, pbstruct.Object(o, "spec", "forProvider")), "autoGeneratePassword", "passwordSecretRef")
	for name, v := range want.GetFields() {
		switch {
		case pbstruct.At(s.defaults, name) == nil && !slices.Contains(s.computed, name):
			return nil, errors.New("the stand-in does not know the argument " + name)
		case name == "parameter":
			want.Fields[name] = pbstruct.At(withParameters(nil, parametersOf(want)), name)
		case v.GetListValue() != nil:
			// The other lists are sets of strings.
			want.Fields[name] = structpb.NewListValue(&structpb.ListValue{
				Values: slices.SortedFunc(slices.Values(v.GetListValue().GetValues()), func(a, b *structpb.Value) int {
					return strings.Compare(a.GetStringValue(), b.GetStringValue())
				}),
			})
		}
	}
	return want, nil
}

// read refreshes a state, or returns nil if there is no such resource. Without an ID it does not ask.
// It never learns the password.
func (a *AWS) read(kind, account string, old *state, now time.Time) *state {
	a.mu.Lock()
	defer a.mu.Unlock()
	in := Place{account, pbstruct.Text(old.fields, "region")}
	r := a.byID(kind, in, old.id)
	if r == nil && kind == Instance && old.id != "" {
		r = cmp.Or(a.instanceNamed(in, old.id), a.instanceNamed(in, pbstruct.Text(old.fields, "identifier")))
	}
	if r == nil {
		return nil
	}
	fields := r.Fields
	if kind == Instance {
		fields = a.describeInstance(r, now)
		// A major version alone stays in the state. Otherwise that has the version in use.
		if actual, given := r.Text("engineVersionActual"), pbstruct.Text(old.fields, "engineVersion"); strings.HasPrefix(actual, given+".") {
			fields = pbstruct.SetText(fields, given, "engineVersion")
		} else {
			fields = pbstruct.SetText(fields, actual, "engineVersion")
		}
	}
	fields = kube.Merge(pbstruct.SetText(fields, r.ID, "id"), only(old.fields, schemas[kind].local...))
	return &state{id: r.ID, fields: pbstruct.SetObject(fields, pbstruct.Object(fields, "tags"), "tagsAll"), password: old.password}
}

// changesOf returns the sorted arguments that differ from a state.
func changesOf(s *state, want *structpb.Struct, password string) []string {
	var changed []string
	for name, v := range want.GetFields() {
		switch has := pbstruct.At(s.fields, name); {
		case isZero(v) && isZero(has), kube.Equal(only(want, name), only(s.fields, name)):
		// The provider ignores a lower version, and Terraform a disk that has grown by itself.
		case name == "engineVersion" && compareVersions(v.GetStringValue(), has.GetStringValue()) <= 0:
		case name == "allocatedStorage" && pbstruct.Int(want, name) < min(pbstruct.Int(s.fields, name), pbstruct.Int(want, "maxAllocatedStorage")):
		default:
			changed = append(changed, name)
		}
	}
	if password != s.password {
		changed = append(changed, "password")
	}
	return slices.Sorted(slices.Values(changed))
}

func compareVersions(a, b string) int {
	_, minorA, _ := strings.Cut(a, ".")
	_, minorB, _ := strings.Cut(b, ".")
	return cmp.Or(cmp.Compare(majorOf(a), majorOf(b)), cmp.Compare(majorOf(minorA), majorOf(minorB)))
}

func isZero(v *structpb.Value) bool {
	return v.GetStringValue() == "" && v.GetNumberValue() == 0 && !v.GetBoolValue() && len(v.GetListValue().GetValues())+len(v.GetStructValue().GetFields()) == 0
}

// apply sends a write to AWS. It returns the resource's ID.
func (a *AWS) apply(op *Operation, now time.Time) (id string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	q := &request{AWS: a, Place: Place{op.account, pbstruct.Text(op.want, "region")}, now: now, want: op.want, changed: op.changed, password: op.password}
	if op.Verb != simulator.Create {
		id, q.Region = op.from.id, pbstruct.Text(op.from.fields, "region")
	}
	if failure := a.failures[op.kind+"/"+op.namespace]; failure != "" {
		err = errors.New(failure)
	} else if op.Verb == simulator.Create {
		id, err = q.create(op.kind, op.from.id)
	} else {
		err = q.modify(op.Verb, op.kind, id)
	}
	a.calls = append(a.calls, Call{Verb: op.Verb, Namespace: op.namespace, Kind: op.kind, ID: id, Err: err})
	if err == nil {
		a.revision++
	}
	return id, err
}

func (q *request) create(kind, name string) (string, error) {
	s := schemas[kind]
	r := &Resource{Kind: kind, Place: q.Place, Fields: pbstruct.Without(q.want, s.local...)}
	if s.isNamed {
		if r.ID = name; q.byID(kind, q.Place, name) != nil {
			return "", fmt.Errorf("DB%sAlreadyExists: %s already exists", kind, name)
		}
	}
	if err := cmp.Or(checkTags(pbstruct.Object(q.want, "tags")), s.create(q, r)); err != nil {
		return "", err
	}
	q.resources = append(q.resources, r)
	return r.ID, nil
}

func (q *request) modify(verb simulator.Verb, kind, id string) error {
	s, was := schemas[kind], q.byID(kind, q.Place, id)
	deletesNothing := was == nil || pbstruct.IsTrue(q.want, "skipDestroy")
	switch {
	case verb == simulator.Delete && deletesNothing:
		return nil
	case was == nil:
		return errors.New("NotFound: " + id + " does not exist")
	case verb == simulator.Delete:
		err := s.delete(q, was)
		q.resources = slices.DeleteFunc(q.resources, func(r *Resource) bool { return err == nil && r == was })
		return err
	}
	r := *was
	r.Fields = pbstruct.Without(r.Fields)
	// Tags are replaced as a whole, so those of others go.
	maps.Copy(r.Fields.GetFields(), pbstruct.Without(only(q.want, q.changed...), s.local...).GetFields())
	err := cmp.Or(checkTags(pbstruct.Object(r.Fields, "tags")), s.update(q, &r, was))
	if err == nil {
		*was = r
	}
	return err
}

// awaitInstance ends the creation of an instance that Terraform has waited for.
func (a *AWS) awaitInstance(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, r := range a.resources {
		if r.ID == id {
			r.creating = time.Time{}
		}
	}
}

// only returns some fields of an object.
func only(s *structpb.Struct, keys ...string) *structpb.Struct {
	out := pbstruct.Without(s)
	maps.DeleteFunc(out.GetFields(), func(key string, _ *structpb.Value) bool { return !slices.Contains(keys, key) })
	return out
}
