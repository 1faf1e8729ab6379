package plan

import "example.com/platform/function-objectbucket/internal/observed"

const keyVersioning = "versioning"

var versioning = kind{key: keyVersioning, name: "BucketVersioning", plan: planVersioning, replaces: replacesVersioning}

type versioningParameters struct {
	Configuration switchable `json:"versioningConfiguration"`
}

type switchable struct {
	Status string `json:"status"`
}

func planVersioning(s *site) *wish {
	if s.options.SuspendsVersioning() && s.state().ObjectLockEnabled {
		s.faults.Addf("spec.versioning.enabled", "is false, but the bucket has Object Lock, which needs versioning for ever: set it to true")
	}
	switch {
	case s.versioned():
		return wantExactly(versioningParameters{switchable{statusEnabled}}, "S3.14")
	case s.seen(keyVersioning) != nil, s.options.SuspendsVersioning() && s.state().Versioning.Enabled:
		// S3 has no way back to Disabled.
		w := wantExactly(versioningParameters{switchable{"Suspended"}})
		// S3 refuses to suspend versioning until the replication is gone.
		w.afterEndOf = s.key(keyReplication)
		return w
	default:
		return nil
	}
}

func (s *site) versioned() bool {
	o := s.options
	if o.ObjectLock != nil || o.Replication != nil || s.state().ObjectLockEnabled {
		return true
	}
	if v := o.Versioning; v != nil && (v.Enabled != nil || v.KeepOldVersionsDays != nil) {
		return !o.SuspendsVersioning()
	}
	return s.hardened()
}

func replacesVersioning(s *site, state *observed.BucketState) string {
	switch {
	case s.versioned() == state.Versioning.Enabled:
		return ""
	case state.Versioning.Enabled:
		return "versioning (now on)"
	default:
		return "versioning (now off)"
	}
}
