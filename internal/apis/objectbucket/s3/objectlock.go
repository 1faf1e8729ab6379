package s3

import (
	"cmp"
	"fmt"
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
	d.notInBucket = !b.state().ObjectLockEnabled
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
	return "the default retention of Object Lock (" + cmp.Or(defaultRetention(state), "none") + ")"
}

// defaultRetention words how S3 locks each new version, or returns "".
func defaultRetention(state *composed.BucketState) string {
	switch r := state.Lock.Rule.Retention; {
	case r.Mode == "":
		return ""
	case r.Years > 0:
		return fmt.Sprintf("%s mode, %d years", r.Mode, r.Years)
	default:
		return fmt.Sprintf("%s mode, %d days", r.Mode, r.Days)
	}
}
