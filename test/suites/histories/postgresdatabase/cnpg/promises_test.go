// Package cnpg checks the promises of PostgresDatabase on CloudNativePG over random histories, on stand-ins
// for the cluster and the operator. What it expects follows from the events, and never from the function.
package cnpg

import (
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/history"
)

const (
	order   = "PostgresDatabase/shop/db"
	config  = "EnvironmentConfig//postgresdatabase-cnpg"
	cluster = "Cluster/shop/db-pg"
	policy  = "NetworkPolicy/shop/db-pg"
	secret  = "Secret/shop/db-postgres"
	usage   = "Usage/shop/db-postgres"
)

// A zero is a field that is left out.
type spec struct {
	size                     string
	version, storageGi       int
	standby, retain, protect bool
}

type settings struct {
	minor, newest, smallGi int
	areFaulty              bool
}

type story struct {
	*kube.Cluster

	spec     spec
	settings settings
	// rows are those of the database that must stay, unless mayLoseData.
	rows        string
	mayLoseData bool
	// late is a Cluster that is still in a backup.
	late *structpb.Struct
	// made is the Cluster of the last restore.
	made *structpb.Struct

	// reasons counts how the histories ended up, so that they cannot all go one way unnoticed.
	reasons map[string]int
}

func TestHistories(t *testing.T) {
	reasons := map[string]int{}
	seeded.Check(t, 250, func(t *rapid.T) {
		h := &story{Cluster: subject.NewCNPGCluster(), reasons: reasons}
		h.Controllers = append(h.Controllers, (&cnpg.Operator{}).Run, kube.Usages)
		h.Install(cnpg.CRD)
		h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`)
		h.Create(cnpg.DefaultClass)
		h.Create(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, allowVolumeExpansion: true}`)
		history.CheckResponses(t, h.Cluster, h.checkResponse)
		h.writeSettings(t)
		h.writeOrder(t)
		history.Plot{Cluster: h.Cluster, Order: order, Events: h.events(), Always: h.checkAlways, Settle: h.settle}.Play(t)
	})
	seeded.Covers(t, reasons, "Available", "InvalidOrder", "InvalidSettings", "ProviderError", "deleted")
}

func versionOf(cluster *structpb.Struct) int {
	version, _ := strconv.Atoi(strings.TrimPrefix(strings.Split(pbstruct.Text(cluster, "spec", "imageName"), ".")[0], "pg:"))
	return version
}

func storageOf(cluster *structpb.Struct) int {
	gi, _ := strconv.Atoi(strings.TrimSuffix(pbstruct.Text(cluster, "spec", "storage", "size"), "Gi"))
	return gi
}

// isFaulty reports whether the order asks for what it cannot have.
func (h *story) isFaulty() bool {
	s, has := h.spec, h.Objects[cluster]
	if volume := h.Objects["PersistentVolumeClaim/shop/db-pg-1"]; has == nil && volume != nil && len(kube.Owners(volume)) == 0 && h.made != nil {
		// A new Cluster takes the volume over, so it must suit the one that made it.
		if has = h.made; versionOf(has) > h.settings.newest {
			return true
		}
	}
	if has == nil {
		return s.size == "large" || s.size == "huge" || s.version > h.settings.newest
	}
	changesVersion := s.version != 0 && s.version != versionOf(has)
	shrinks := s.storageGi != 0 && s.storageGi < storageOf(has)
	return s.size == "large" || s.size == "huge" || changesVersion || shrinks
}

func (h *story) checkResponse(t *rapid.T, req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	public, sent := fmt.Sprint(rsp.GetConditions(), rsp.GetResults(), rsp.GetDesired().GetComposite()), map[string]*structpb.Struct{}
	for _, r := range rsp.GetDesired().GetResources() {
		id := pbstruct.Text(r.GetResource(), "kind") + "/shop/" + pbstruct.Text(r.GetResource(), "metadata", "name")
		if sent[id] = r.GetResource(); history.IsForeign(h.Objects[id]) {
			t.Fatalf("%s is someone else's, and is sent", id)
		} else if id != secret {
			public += r.String()
		}
	}
	if strings.Contains(public, cnpg.PasswordPrefix) || strings.Contains(public, base64.StdEncoding.EncodeToString([]byte(cnpg.PasswordPrefix))) {
		t.Fatalf("the password is in %s", public)
	}
	if kube.IsFatal(rsp) {
		return
	}
	for _, r := range req.GetObserved().GetResources() {
		if id := kube.IDOf(r.GetResource()); sent[id] == nil && id != usage {
			t.Fatalf("%s is left out, so Crossplane deletes it", id)
		}
	}
	h.checkCluster(t, h.Objects[cluster], sent[cluster])
}

func (h *story) checkCluster(t *rapid.T, has, sent *structpb.Struct) {
	class := func(o *structpb.Struct) string { return pbstruct.Text(o, "spec", "storage", "storageClass") }
	asksToKeep := h.spec.retain || h.spec.protect
	switch isOnHold := h.settings.areFaulty || h.isFaulty(); {
	case sent == nil:
	case h.late != nil:
		t.Fatal("an empty Cluster takes the place of the one in the backup")
	case asksToKeep && len(kube.Owners(sent)) == 0:
		t.Fatal("the order asks for retention, and the Cluster has no second owner")
	case has == nil && isOnHold:
		t.Fatal("a Cluster is made in spite of a fault")
	case has == nil:
	case versionOf(sent) != versionOf(has) || storageOf(sent) < storageOf(has) || class(sent) != class(has):
		t.Fatalf("the version, the disk or the class changes from %v to %v", has, sent)
	case isOnHold && !proto.Equal(pbstruct.At(has, "spec"), pbstruct.At(sent, "spec")):
		t.Fatalf("on hold, the Cluster changes from %v to %v", has, sent)
	}
}

func (h *story) checkAlways(t *rapid.T) {
	switch rows := cnpg.Data(h.Cluster, "shop", "db-pg"); {
	case rows == h.rows:
	case h.rows != "" && !h.mayLoseData:
		t.Fatalf("the database had %s, and now has %q", h.rows, rows)
	default:
		if h.rows != "" {
			h.reasons["deleted"]++
		}
		// An order that may lose its database can be deleted before its volume is made.
		h.rows, h.mayLoseData = rows, h.mayLoseData && h.rows == ""
	}
}

// settle also checks that the cluster comes to rest, because Settle panics otherwise.
func (h *story) settle(t *rapid.T) {
	h.Settle()
	h.checkAlways(t)
	h.mayLoseData = false
	o, has := h.Objects[order], h.Objects[cluster]
	if o == nil {
		return
	}
	reason := kube.ConditionOf(o, "Provisioned").Reason
	h.reasons[reason]++
	if want := h.wantedReasons(); !strings.Contains(want, reason) {
		t.Fatalf("want the reason %s, got %v", want, kube.ConditionOf(o, "Provisioned"))
	}
	if kube.ControllerOf(has) != "" && h.spec.protect && h.Objects[usage] == nil {
		t.Fatal("deletion protection has not got through")
	}
	if reason != "Available" {
		return
	}
	password := func(id, key string) string { return pbstruct.Text(h.Objects[id], "data", key) }
	memory := map[string]string{"small": "1Gi", "medium": "4Gi"}[h.spec.size]
	switch {
	case password(secret, "PGPASSWORD") != password("Secret/shop/db-pg-app", "password"):
		t.Fatal("the order's Secret has another password than the database")
	case pbstruct.Text(has, "spec", "resources", "limits", "memory") != memory, storageOf(has) < h.spec.storageGi,
		(pbstruct.At(has, "spec", "postgresql", "synchronous") != nil) != h.spec.standby:
		t.Fatalf("the order %+v is Available with %v", h.spec, has)
	case (h.Objects[usage] != nil) != h.spec.protect, (len(kube.Owners(has)) == 2) != (h.spec.retain || h.spec.protect), h.Objects[policy] == nil:
		t.Fatalf("the order %+v is Available with other protections", h.spec)
	}
}

func (h *story) wantedReasons() string {
	switch {
	case h.settings.areFaulty:
		return "InvalidSettings"
	case h.late != nil:
		return "ProviderError or InvalidOrder"
	case h.isFaulty() || history.IsForeign(h.Objects[secret]) || history.IsForeign(h.Objects[policy]):
		return "InvalidOrder"
	default:
		return "Available"
	}
}
