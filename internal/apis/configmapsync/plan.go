package configmapsync

import (
	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// planned is what an order without faults leads to.
type planned struct {
	// resources has a copy for each target that can have one. send has what goes out now, by key.
	resources []xr.Resource
	send      map[string]xr.Desired
	// The namespaces whose copy is still to be made, to be changed, or to be removed.
	creating, updating, removing []string
}

func plan(k *known) *planned {
	p := &planned{resources: []xr.Resource{}, send: make(map[string]xr.Desired, len(k.targets))}
	isTarget := make(map[string]bool, len(k.targets))
	for _, t := range k.targets {
		isTarget[t.name] = true
		switch {
		case t.skip == order.NamespaceTerminating:
			// Kubernetes deletes the copy anyway. Sending it after that would end the run for all targets.
		case t.copy != nil:
			p.update(k, t)
		case t.skip == "":
			p.create(k, t)
		}
	}
	for _, namespace := range sortedKeys(k.copies) {
		if !isTarget[namespace] {
			p.remove(k, k.copies[namespace])
		}
	}
	return p
}

// wanted returns a target's copy as it should be.
func (k *known) wanted(t *target) manifest {
	m := manifest{namespace: t.name, name: k.order.Spec.SourceName, order: k.order.Name, source: k.order.Spec.Source()}
	switch {
	case k.source != nil:
		m.content = k.source.content
	case t.copy != nil:
		// The source is not among the files, so nothing says that the copy changes.
		m.content = t.copy.content
	}
	if k.order.Spec.RetainOnDelete {
		if m.keeper = k.namespaces[t.name]; m.keeper == nil {
			m.keeper = t.copy.keeper()
		}
	}
	return m
}

func (p *planned) create(k *known, t *target) {
	r := xr.Resource{Key: k.keyFor(t.name), Manifest: k.wanted(t).encode()}
	p.resources, p.creating = append(p.resources, r), append(p.creating, t.name)
	if t.mayCreate {
		p.send[r.Key] = xr.Desired{Manifest: r.Manifest}
	}
}

func (p *planned) update(k *known, t *target) {
	c, m := t.copy, k.wanted(t)
	if t.skip == order.CopyTerminating && c.key == "" {
		return
	}
	r := xr.Resource{Key: k.keyFor(t.name), Manifest: m.encode()}
	p.resources = append(p.resources, r)

	next := r.Manifest
	switch {
	case k.matches(c):
	case c.isImmutable():
		m.content = c.content
		next = m.encode()
	default:
		m.content = c.nextContent(m.content)
		next = m.encode()
	}
	// A copy is ready once it exists. Or each edit would make Crossplane write an event for each copy.
	p.send[r.Key] = xr.Desired{Manifest: next, Ready: true}

	hasOwners := c.key != "" && !c.IsUnowned() && (c.IsOwnedBy(m.keeper) || m.keeper == nil && !c.canLoseKeeper())
	if t.skip == "" && (!hasOwners || !k.matches(c)) {
		p.updating = append(p.updating, t.name)
	}
}

// remove leaves out the copy of a namespace that is no target.
func (p *planned) remove(k *known, c *configMap) {
	if c.Terminating() {
		return
	}
	p.removing = append(p.removing, c.Metadata.Namespace)
	// Crossplane deletes only what it observes and controls, which takes one more run.
	if c.key == "" || c.IsUnowned() {
		p.send[k.keyFor(c.Metadata.Namespace)] = xr.Desired{Manifest: c.unchanged(k.order.Name).encode(), Ready: true}
	}
}
