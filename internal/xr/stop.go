package xr

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// State is what the lifecycle needs to know about an order.
type State struct {
	Composite *Composite
	Settings  Settings
	Objects   Inventory

	// The next five stop an order, in this order. The settings count after Lost.

	// Untrusted has the observed objects that are not what their keys say.
	Untrusted fault.List
	IsPending bool
	// Lost explains a loss for which only a fatal result is safe.
	Lost   string
	Faults fault.List
	// Wait holds an order that has no fault. It is never fatal, because Crossplane would then watch nothing.
	Wait Condition

	// NeverFatal is for a faulty order that needs a status or a watch, although it has no object.
	NeverFatal bool
}

// An API has what differs between the APIs in the lifecycle.
type API interface {
	// Tighten returns a manifest that leaves an object as it is, or makes it safer. Nil stands for Keep.
	Tighten(key string, o *Object) *structpb.Struct
	// OnDelete says what deleting the order does to a resource, or "" if that holds no data.
	OnDelete(key string, d Desired) OnDelete
	// Hold is also called while answers are missing, and with faulty settings.
	Hold() Hold
}

// A Hold is all that an order on hold does beside sending its objects.
type Hold struct {
	// LetGo names the only objects that are left out.
	LetGo []string
	// Beside has more to send, such as a protection that is new.
	Beside map[string]Desired
	// IgnoresDeletions is for an order that works although someone is deleting one of its objects.
	IgnoresDeletions bool
	// StillApplies is a sentence on what gets through.
	StillApplies string
	Report       func(Progress) Report
}

// CanAsk reports whether look-ups may follow. They are made of names, which a fault could make invalid.
// Without them nothing is known of the order's objects, so none is trusted.
func (s *State) CanAsk() bool {
	if s.Faults.Has("metadata") {
		s.Untrusted = fault.Join(s.Untrusted, s.Faults)
	}
	return !s.Untrusted.Any()
}

// HasInputs reports whether the objects, the look-ups and the settings can be used.
func (s *State) HasInputs() bool {
	return !s.Untrusted.Any() && !s.IsPending && s.Settings.Problem() == ""
}

// Stop returns the answer for an order that cannot be planned, or nil.
func Stop(s *State, api API) *Result {
	var result *Result
	faults := fault.Join(s.Untrusted, s.Faults)
	switch problem := s.Settings.Problem(); {
	case s.Untrusted.Any():
		result = Fatal(InvalidOrder, faults.String())
	case s.IsPending:
		// Crossplane throws this answer away. After a fatal one, it would not fetch anything.
		result = s.hold(api, Condition{Reason: Creating, Message: "Waiting for Crossplane to fetch required resources."})
	case s.Lost != "":
		result = Fatal(ProviderError, s.Lost)
	case problem != "":
		result = s.refuse(api, InvalidSettings, problem)
	case faults.Any():
		result = s.refuse(api, InvalidOrder, faults.String())
	case s.Wait.Reason != "":
		result = s.hold(api, s.Wait)
	default:
		return nil
	}
	result.Details = s.details(faults)
	return result
}

// A fatal result writes no status. So an order that has one would go on showing an old generation.
func (s *State) refuse(api API, reason Reason, message string) *Result {
	if s.Objects.HasObjects() || s.Composite.HasStatus || s.NeverFatal {
		return s.hold(api, Condition{Reason: reason, Message: message + ". The order is on hold."})
	}
	return Fatal(reason, message)
}

func (s *State) hold(api API, condition Condition) *Result {
	h, send, hasObjects := api.Hold(), map[string]Desired{}, s.Objects.HasObjects()
	maps.Copy(send, h.Beside)
	for key, e := range s.Objects {
		// What a faulty new order adopted would go with it.
		mayAdopt := e.Ownership == Adoptable && hasObjects
		if e.Ownership == Controlled || e.Ownership == Copy || mayAdopt {
			manifest := s.kept(e.Object, api.Tighten(key, e.Object))
			send[key] = Desired{Manifest: manifest, Ready: e.Live() || h.IgnoresDeletions, Observed: e.Object}
		}
	}
	for _, key := range h.LetGo {
		delete(send, key)
	}
	report := h.Report(Progress{Send: send})
	if condition.Reason.IsRefusal() && hasObjects {
		condition.Message = sentences(condition.Message, h.StillApplies)
	}
	return s.result(api, condition, send, report)
}

// kept completes the manifest of an object that has no plan. Its retention never ends.
func (s *State) kept(o *Object, manifest *structpb.Struct) *structpb.Struct {
	if manifest == nil {
		manifest = o.Keep()
	}
	// Crossplane would fill this in only for an object that it observes.
	if s.Composite.Namespace == "" && o.Metadata.Namespace != "" {
		manifest = pbstruct.SetText(manifest, o.Metadata.Namespace, "metadata", "namespace")
	}
	if HasOwner(manifest) {
		return manifest
	}
	return OwnedBy(manifest, o.RetentionOwner())
}
