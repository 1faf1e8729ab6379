package s3

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

type versioningParameters struct {
	Configuration switchable `json:"versioningConfiguration"`
}

type switchable struct {
	Status string `json:"status"`
}

func planVersioning(b *bucket) *desired {
	backend.CheckVersioning(b.options, b.state().ObjectLockEnabled, b.faults)
	switch {
	case b.versioned():
		d := wantExactly(versioningParameters{switchable{statusEnabled}}, "S3.14")
		d.notInBucket = !b.state().Versioning.Enabled
		return d
	case b.observed(composed.KeyVersioning) != nil, b.options.SuspendsVersioning() && b.state().Versioning.Enabled:
		// S3 has no way back to Disabled.
		return wantExactly(versioningParameters{switchable{"Suspended"}})
	default:
		return nil
	}
}

func (b *bucket) versioned() bool {
	o := b.options
	// S3 refuses to suspend versioning until the replication is deleted.
	replicates := o.Replication != nil || b.observed(composed.KeyReplication) != nil ||
		b.in.Leaving[b.key(composed.KeyReplication)] != nil
	return o.ObjectLock != nil || replicates || b.state().ObjectLockEnabled || b.in.WantsVersions(o)
}

func replacesVersioning(b *bucket, state *composed.BucketState) string {
	switch {
	case b.versioned() == state.Versioning.Enabled:
		return ""
	case state.Versioning.Enabled:
		return "versioning (now on)"
	default:
		return "versioning (now off)"
	}
}
