package histories

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// checkAvailableInS3 requires that S3 has what the order asks for.
func (h *history) checkAvailableInS3(o *order) {
	b := h.S3.Get(pbstruct.Text(o.Order(), "status", "bucketName"))
	h.require(trueAvailable, b != nil, "%s is Available without a bucket", o.ID())
	if b == nil {
		return
	}
	asks := func(path ...string) bool { return pbstruct.At(o.Order(), append([]string{"spec"}, path...)...) != nil }
	settings, _ := h.Settings()
	hardened := pbstruct.Text(settings, "baseline") != "None"
	for kind, wanted := range map[string]bool{
		simulator.KindAccessBlock: hardened, simulator.KindOwnership: hardened, simulator.KindEncryption: hardened, simulator.KindPolicy: hardened,
		simulator.KindCORS: asks("cors"), simulator.KindLock: asks("objectLock"),
		simulator.KindLifecycle: asks("lifecycle"), simulator.KindReplication: asks("replication"),
		simulator.KindMetrics: asks("metrics"),
	} {
		h.require(trueAvailable, !wanted || b.Settings[kind] != nil, "%s is Available without its %s", o.ID(), kind)
	}
	versioned := pbstruct.Text(b.Settings[simulator.KindVersioning], "versioningConfiguration", "status") == "Enabled"
	h.require(trueAvailable, versioned || !pbstruct.IsTrue(o.Order(), "spec", "versioning", "enabled"), "%s is Available without versioning", o.ID())
	h.require(trueAvailable, pbstruct.IsTrue(b.Settings[simulator.KindEvents], "eventbridge") || !asks("events"), "%s is Available without events", o.ID())
	for _, grantee := range o.grantees() {
		h.require(trueAvailable, slices.Contains(granteesIn(b), grantee), "%s is Available, but S3 does not let %s in", o.ID(), grantee)
	}
	for _, sign := range []struct {
		wanted     bool
		kind, text string
	}{
		{asks("network"), simulator.KindPolicy, "vpce-0a1b2c3d"},
		{asks("policies"), simulator.KindPolicy, "s3:PutObjectAcl"},
		{asks("encryption"), simulator.KindEncryption, ownKey},
		{asks("notifications"), simulator.KindEvents, queue},
		{asks("versioning", "transitions"), simulator.KindLifecycle, "noncurrentVersionTransition"},
		{asks("inventory"), simulator.KindInventory, `"` + pbstruct.Text(o.Order(), "spec", "inventory") + `"`},
	} {
		h.require(trueAvailable, !sign.wanted || strings.Contains(project.JSON(b.Settings[sign.kind]), sign.text),
			"%s is Available without %s in its %s", o.ID(), sign.text, sign.kind)
	}
	if asks("replication", "bucketArn") {
		h.require(trueAvailable, copiesToVault(b), "%s is Available, but S3 does not copy to its bucketArn", o.ID())
		return
	}
	if replica := pbstruct.Text(o.Order(), "status", "replicaArn"); asks("replication") {
		rule := pbstruct.At(b.Settings[simulator.KindReplication], "rule").GetListValue().GetValues()
		copied := len(rule) == 1 && pbstruct.Text(rule[0].GetStructValue(), "destination", "bucket") == replica &&
			pbstruct.Text(rule[0].GetStructValue(), "status") == "Enabled"
		h.require(trueAvailable, copied && h.S3.Get(simulator.BucketInARN(replica)) != nil, "%s is Available, but S3 does not copy to %s", o.ID(), replica)
	}
}
