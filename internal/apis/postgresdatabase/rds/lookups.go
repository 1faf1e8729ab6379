package rds

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this backend is in this file. It takes at most four of Crossplane's six calls.

// A site is all that is known of one order.
type site struct {
	order     *order.Order
	fromFiles bool

	settings *settings
	state    xr.SettingsState
	// A fault elsewhere in the settings leaves the installation known.
	hasSettings, hasInstallation bool

	observed, found backend.Objects
	missingConfigs  xr.MissingConfigs

	passwords, connection xr.Answer
	namespaceIsEnding     bool
}

func lookUp(req *xr.Request, o *order.Order, observed backend.Objects) backend.Site {
	l := req.Lookups
	s := &site{order: o, fromFiles: req.FromFiles, observed: observed, found: maps.Clone(observed), missingConfigs: xr.MissingConfigs{}}
	s.settings, s.state = readSettings(req)
	isRead := !l.Pending() && !s.state.IsMissing
	s.hasSettings = isRead && s.state.Problem() == ""
	s.hasInstallation = isRead && !s.state.InputFaults.Has("installation") && !s.state.InputFaults.Has("environmentConfig") && !s.state.ConfigFaults.Has("data.installation")

	if !req.FromFiles {
		s.lookUpObjects(l)
	}
	if isRead {
		network := s.settings.network(s.region(s.namingOrder()), s.state.FaultsOf(s.settings.networksRoot))
		if network != nil && !req.FromFiles {
			for _, client := range network.ClientSecurityGroupIDs {
				s.find(l, keyIngress+client)
			}
		}
	}
	if !req.FromFiles {
		for _, resource := range observed {
			s.missingConfigs.LookUp(l, o.Namespace, resource)
		}
	}
	return s
}

func (s *site) lookUpObjects(l *xr.Lookups) {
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
	s.passwords = l.Named(xr.SecretType, o.Namespace, passwordSecretName(o))
	s.connection = l.Named(xr.SecretType, o.Namespace, connectionSecretName(o))
	s.namespaceIsEnding = xr.IsEnding(l.Named(xr.NamespaceType, "", o.Namespace).Object())
}

func (s *site) find(l *xr.Lookups, key string) {
	t, _ := typeOf(key)
	l.Find(s.found, key, t, s.order.Namespace, objectName(s.order, key))
}

// namingOrder returns the objects that may turn out to be the order's.
func (s *site) namingOrder() backend.Objects {
	objects := maps.Clone(s.found)
	maps.DeleteFunc(objects, func(_ string, o *xr.Object) bool {
		return o.Terminating() || o.Metadata.Annotations[backend.AnnotationOrder] != s.order.ID()
	})
	return objects
}

func (s *site) Settings() xr.SettingsState { return s.state }

func (s *site) Found() backend.Objects { return s.found }

// sortedKeys returns the keys that have an object, the database's first.
func sortedKeys(objects backend.Objects) []string {
	keys := slices.DeleteFunc(slices.Clone(fixedKeys), func(key string) bool { return objects[key] == nil })
	for _, key := range slices.Sorted(maps.Keys(objects)) {
		if _, isRule := clientOf(key); isRule {
			keys = append(keys, key)
		}
	}
	return keys
}
