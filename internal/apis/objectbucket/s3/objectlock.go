package s3

import (
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

type objectLockParameters struct {
	Enabled string `json:"objectLockEnabled"`
	Rule    struct {
		Retention retention `json:"defaultRetention"`
	} `json:"rule"`
}

type retention struct {
	Mode string `json:"mode"`
	Days int32  `json:"days"`
}

func planObjectLock(b *bucket) *desired {
	lock := b.options.ObjectLock
	if lock == nil {
		if b.replicaRegion == "" && b.observed(composed.KeyObjectLock) != nil {
			b.faults.Addf("spec.objectLock", "is missing, but S3 keeps Object Lock for ever: put it back. You can lower its days")
		}
		return nil
	}
	parameters := objectLockParameters{Enabled: statusEnabled}
	parameters.Rule.Retention = retention{Mode: strings.ToUpper(string(lock.Mode)), Days: lock.Days}
	d := wantExactly(parameters, "S3.15")
	d.after = []string{b.key(composed.KeyVersioning)}
	if b.replica != nil && b.observed(composed.KeyReplication) != nil {
		// Locked objects would fail to reach a replica that has no lock yet.
		d.after = append(d.after, b.replica.key(composed.KeyObjectLock))
	}
	return d
}

func replacesObjectLock(_ *bucket, state *composed.BucketState) string {
	if !state.ObjectLockEnabled {
		return ""
	}
	return "the default retention of Object Lock"
}
