package cnpg

import (
	"encoding/json"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file has the part of a Cluster that says where it archives, and where it has come from.

const (
	pluginName = "barman-cloud.cloudnative-pg.io"
	// A commit waits this long at most, before its part of the log is closed and sent.
	archiveSeconds = 30
	// annotationArchive has a record. It is on the Cluster, because that outlives the Jobs and the order.
	annotationArchive = xr.Domain + "archive"
)

// A record is what the function knows of a Cluster's archive.
type record struct {
	Days int32 `json:"days,omitempty"`
	// Store and Cluster are the UIDs that the life belongs to. SystemID is that of PostgreSQL's data.
	Store    string `json:"store,omitempty"`
	Cluster  string `json:"cluster,omitempty"`
	SystemID string `json:"systemID,omitempty"`
	Test     test   `json:"test,omitzero"`

	// Origin is what the Cluster has started with, for the order with the UID Order.
	// Wish is that order's restoreFrom, and Note what its Job had to say.
	Origin order.RestoredFrom `json:"origin,omitzero"`
	Order  string             `json:"order,omitempty"`
	Wish   string             `json:"wish,omitempty"`
	Note   string             `json:"note,omitempty"`
}

// recordOf takes nil.
func recordOf(cluster *xr.Object) (r record) {
	if cluster == nil || json.Unmarshal([]byte(cluster.Metadata.Annotations[annotationArchive]), &r) != nil {
		return record{}
	}
	return r
}

func (r record) addTo(manifest *structpb.Struct) *structpb.Struct {
	if r == (record{}) {
		return manifest
	}
	text, _ := json.Marshal(r) // Strings and numbers always encode.
	return xr.Annotated(manifest, annotationArchive, string(text))
}

type plugin struct {
	Name          string `json:"name"`
	Enabled       bool   `json:"enabled"`
	IsWALArchiver bool   `json:"isWALArchiver"`
	Parameters    struct {
		Store string `json:"barmanObjectName"`
		Life  string `json:"serverName"`
	} `json:"parameters"`
}

func (s *state) pluginFor(life string, archives bool) plugin {
	p := plugin{Name: pluginName, Enabled: true, IsWALArchiver: archives}
	p.Parameters.Store, p.Parameters.Life = archiveName(s.order.Name), life
	return p
}

type externalCluster struct {
	Name   string `json:"name"`
	Plugin plugin `json:"plugin"`
}

type recovery struct {
	Source   string `json:"source"`
	Database string `json:"database"`
	Owner    string `json:"owner"`
	Target   struct {
		Backup    string `json:"backupID"`
		Timeline  string `json:"targetTLI"`
		LSN       string `json:"targetLSN,omitempty"`
		Immediate bool   `json:"targetImmediate,omitempty"`
	} `json:"recoveryTarget"`
}

// life returns the folder that a Cluster archives to, or "". It takes nil.
func (c *cluster) life() string {
	if c == nil {
		return ""
	}
	for _, p := range c.Spec.Plugins {
		if p.Name == pluginName && p.Parameters.Store == c.Metadata.Name+"-archive" {
			return p.Parameters.Life
		}
	}
	return ""
}

// isRecovering takes nil.
func (c *cluster) isRecovering() bool {
	return c != nil && c.Spec.Bootstrap.Recovery != nil && c.Status.Primary == ""
}

// newLife needs no clock. A Cluster gets a life only when it or its ObjectStore is new, so no name comes twice.
func (s *state) newLife(store *xr.Object, version int32) string {
	created, uids := s.order.Created, s.order.UID
	if store != nil {
		created, uids = max(created, store.Metadata.Created), uids+store.Metadata.UID
	}
	return life.Name(job.Time(created), version, installation.Hash("life", uids)[:6])
}

// hasStaleLife is true for a Cluster that was restored, or has lost its ObjectStore. Its volumes may be
// older than its archive, and it may be a copy. So it must not write there again.
func (s *state) hasStaleLife(o *xr.Object) bool {
	if !s.order.IsInCluster() || readCluster(o).life() == "" {
		return false
	}
	r, store := recordOf(o), s.found[keyStore]
	hasItsStore := store != nil && !store.Terminating() && store.Metadata.UID == r.Store
	isRestored := r.Cluster != "" && r.Cluster != o.Metadata.UID
	return !hasItsStore || isRestored
}

// withoutPlugin sends an empty list, because an apply removes only what it has sent before.
func withoutPlugin(manifest *structpb.Struct) *structpb.Struct {
	type lists struct {
		Plugins  []plugin          `json:"plugins"`
		External []externalCluster `json:"externalClusters"`
	}
	now := lists{Plugins: []plugin{}, External: pbstruct.As[lists](manifest, "spec").External}
	manifest = pbstruct.Set(manifest, pbstruct.At(pbstruct.Encode(now), "plugins"), "spec", "plugins")
	if len(now.External) == 0 {
		return manifest
	}
	// The operator requires this entry for as long as the Cluster says that it has come from there.
	now.External[0].Plugin.Enabled = false
	return pbstruct.Set(manifest, pbstruct.At(pbstruct.Encode(now), "externalClusters"), "spec", "externalClusters")
}
