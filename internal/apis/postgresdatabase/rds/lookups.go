package rds

import (
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this backend is in this file. It takes at most four of Crossplane's six calls.

// A state is all that is known of one order.
type state struct {
	order    *order.Order
	settings settings
	shared   *xr.Settings

	observed, found       xr.Objects
	passwords, connection xr.Answer
	namespaceIsEnding     bool

	// now is zero for the commands.
	now time.Time
	// source is the database in restoreFrom, until the order has its instance. Both parts may be nil.
	source struct {
		order    *structpb.Struct
		instance *xr.Object
	}
}

func (s *state) LookUp(l *xr.Lookups, o *order.Order, found xr.Objects) {
	s.order, s.observed, s.found = o, maps.Clone(found), found
	if !o.IsFromFiles() {
		s.lookUpObjects(l)
	}
	if s.restores() {
		s.lookUpSource(l)
	}
	if s.shared.IsPending || s.shared.IsMissing {
		return
	}
	network := s.settings.network(s.region(s.namingOrder()), s.shared.CheckerAt(s.settings.networksRoot).Faults)
	if network != nil && !o.IsFromFiles() {
		for _, client := range network.ClientSecurityGroupIDs {
			s.find(l, keyIngress+client)
		}
	}
}

func (s *state) lookUpObjects(l *xr.Lookups) {
	o := s.order
	for _, key := range fixedKeys {
		s.find(l, key)
	}
	// A retained rule may be for a client that the settings no longer list.
	for _, raw := range l.Labelled(ruleType, o.Namespace, backend.LabelOrder, o.Name).Objects {
		rule := xr.ReadObject(raw)
		key := keyIngress + strings.TrimPrefix(rule.Metadata.Name, o.Name+"-pg-")
		if _, isRule := clientOf(key); isRule && s.found[key] == nil && rule.Metadata.Name == objectName(o, key) {
			s.found[key] = &rule
		}
	}
	for _, resource := range s.observed {
		l.LookUpProviderConfig(resource)
	}
	s.passwords = l.Named(xr.SecretType, o.Namespace, passwordSecretName(o))
	s.connection = l.Named(xr.SecretType, o.Namespace, connectionSecretName(o))
	s.namespaceIsEnding = xr.IsEnding(l.Named(xr.NamespaceType, "", o.Namespace).Object())
}

func (s *state) lookUpSource(l *xr.Lookups) {
	from := s.order.Source()
	if s.source.order = backend.LookUpSource(l, s.order); s.source.order == nil && from.Namespace != s.order.Namespace {
		return
	}
	name := objectName(&order.Order{Composite: xr.Composite{Name: from.Name}}, keyInstance)
	o := l.Named(fixedTypes[keyInstance], from.Namespace, name).Object()
	if o != nil && o.Metadata.Annotations[backend.AnnotationOrder] == from.String() && !s.IsCopy(o) {
		s.source.instance = o
	}
}

func (s *state) find(l *xr.Lookups, key string) {
	t, _ := typeOf(key)
	l.Find(s.found, key, t, s.order.Namespace, objectName(s.order, key))
}

// namingOrder returns the objects that may turn out to be the order's.
func (s *state) namingOrder() xr.Objects {
	objects := maps.Clone(s.found)
	maps.DeleteFunc(objects, func(_ string, o *xr.Object) bool {
		return o.Terminating() || o.Metadata.Annotations[backend.AnnotationOrder] != s.order.ID()
	})
	return objects
}

// sortedKeys returns the keys that have an object, the database's first.
func sortedKeys(objects xr.Objects) []string {
	keys := slices.DeleteFunc(slices.Clone(fixedKeys), func(key string) bool { return objects[key] == nil })
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		if _, isRule := clientOf(key); isRule {
			keys = append(keys, key)
		}
	}
	return keys
}
