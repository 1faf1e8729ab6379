package configmapsync

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
)

// status returns what is true of a planned order and of one on hold.
func (k *known) status() order.Status {
	s := order.Status{LastSyncTime: k.order.Status.LastSyncTime, LastSyncHash: k.order.Status.LastSyncHash, OnDelete: k.onDelete()}
	blocked := k.blockedLastTime()
	for _, t := range k.targets {
		switch {
		case t.skip != "":
			s.Skipped = append(s.Skipped, order.Skip{Namespace: t.name, Reason: t.skip})
		case t.copy == nil && !k.hasLookedAtPlaces && blocked[t.name] != "":
			s.Skipped = append(s.Skipped, order.Skip{Namespace: t.name, Reason: blocked[t.name]})
		case k.matches(t.copy):
			s.SyncedNamespaces = append(s.SyncedNamespaces, t.name)
		}
	}
	if !k.orderFaults.Any() {
		s.Copies = fmt.Sprintf("%d/%d", len(s.SyncedNamespaces), len(k.targets))
	}
	return s
}

func (k *known) onDelete() order.OnDelete {
	retains, hasCopy := true, false
	for _, c := range k.copies {
		if !c.Terminating() {
			retains, hasCopy = retains && c.keeper() != nil, true
		}
	}
	if hasCopy && retains || !hasCopy && k.order.Spec.RetainOnDelete {
		return order.Retain
	}
	return order.Delete
}

// lastSync moves when the observed copies differ from those of the last time. It does not go by
// what is sent: if an apply kept failing, each new time would be a write that starts the next run.
func (k *known) lastSync() (at, hash string) {
	sum, hasCopy := sha256.New(), false
	for _, namespace := range sortedKeys(k.copies) {
		c := k.copies[namespace]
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
	last, hash := k.order.Status, hex.EncodeToString(sum.Sum(nil)[:8])
	if hash == last.LastSyncHash || !hasCopy && last.LastSyncHash == "" || k.Now == nil {
		return last.LastSyncTime, last.LastSyncHash
	}
	return k.Now().UTC().Format(time.RFC3339), hash
}
