package configmapsync

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// status returns what is true of a planned order and of one on hold.
func (in *inputs) status() order.Status {
	s := order.Status{
		LastSyncTime: in.order.Status.LastSyncTime, LastSyncHash: in.order.Status.LastSyncHash, OnDelete: xr.Delete,
	}
	if in.order.Spec.RetainOnDelete {
		s.OnDelete = xr.Retain
	}
	blocked := in.blockedLastTime()
	for _, t := range in.targets {
		switch {
		case t.skip != "":
			s.Skipped = append(s.Skipped, order.Skip{Namespace: t.name, Reason: t.skip})
		case t.copy == nil && !in.hasLookedAtPlaces && blocked[t.name] != "":
			s.Skipped = append(s.Skipped, order.Skip{Namespace: t.name, Reason: blocked[t.name]})
		case in.matches(t.copy):
			s.SyncedNamespaces = append(s.SyncedNamespaces, t.name)
		}
	}
	if in.hasTargets {
		s.Copies = fmt.Sprintf("%d/%d", len(s.SyncedNamespaces), len(in.targets))
	}
	return s
}

// lastSync moves when the observed copies differ from those of the last time. It does not go by
// what is sent: if an apply kept failing, each new time would be a write that starts the next run.
func (in *inputs) lastSync() (at, hash string) {
	sum, hasCopy := sha256.New(), false
	for _, namespace := range sortedKeys(in.copies) {
		c := in.copies[namespace]
		if c.Terminating() {
			continue
		}
		hasCopy = true
		_, _ = fmt.Fprintf(sum, "%s %d\n", namespace, len(c.content))
		for _, key := range sortedKeys(c.content) {
			e := c.content[key]
			_, _ = fmt.Fprintf(sum, "%s %s %d %s", key, e.field, len(e.value), e.value)
		}
	}
	last, hash := in.order.Status, hex.EncodeToString(sum.Sum(nil)[:8])
	neverHadCopy := !hasCopy && last.LastSyncHash == ""
	if hash == last.LastSyncHash || neverHadCopy || in.Now == nil {
		return last.LastSyncTime, last.LastSyncHash
	}
	return in.Now().UTC().Format(time.RFC3339), hash
}
