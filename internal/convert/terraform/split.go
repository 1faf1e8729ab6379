package terraform

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

const requester = "Requester"

type encryptionRules struct {
	Rule Block[Encryption] `json:"rule"`
}

type lockRules struct {
	Rule Block[struct {
		Retention Block[Lock] `json:"default_retention"`
	}] `json:"rule"`
}

func (l lockRules) lock(isOn bool) Lock {
	lock := l.Rule.Get().Retention.Get()
	lock.Enabled = isOn
	return lock
}

type versioningResource struct {
	Configuration Block[struct {
		Switch

		MFADelete string `json:"mfa_delete"`
	}] `json:"versioning_configuration"`
}

type ownershipResource struct {
	Rule Block[struct {
		Ownership string `json:"object_ownership"`
	}] `json:"rule"`
}

type corsResource struct {
	Rules []CORSRule `json:"cors_rule"`
}

// add reads a split resource.
func (b *Bucket) add(r *tfjson.StateResource) error {
	resource, before := Resource{r.Address, r.Type}, b.outline(r.Type)
	isSecond := slices.ContainsFunc(b.Resources, func(other Resource) bool { return other.Type == r.Type })
	b.Resources = append(b.Resources, resource)

	var err error
	switch strings.TrimPrefix(r.Type, bucketType+"_") {
	case "metric":
		return set(r, func(m Metric) { b.Metrics = append(b.Metrics, m) })
	case "inventory":
		return set(r, func(i Inventory) { b.Inventories = append(b.Inventories, i) })
	case "policy":
		b.Policy = attribute(r, "policy")
	case "website_configuration":
		b.Website = true
	case "accelerate_configuration":
		b.Accelerated = attribute(r, "status") == enabled
	case "request_payment_configuration":
		b.RequesterPays = attribute(r, "payer") == requester
	case "acl":
		err = set(r, func(acl aclResource) { b.ACL = acl.describe() })
	case "public_access_block":
		err = set(r, func(block AccessBlock) { b.AccessBlock = &block })
	case "ownership_controls":
		err = set(r, func(o ownershipResource) { b.Ownership = o.Rule.Get().Ownership })
	case "versioning":
		err = set(r, func(v versioningResource) {
			b.Versioning = Versioning{v.Configuration.Get().On(), v.Configuration.Get().MFADelete == enabled}
		})
	case "lifecycle_configuration":
		err = set(r, func(l Lifecycle) { b.Lifecycle = l })
	case "server_side_encryption_configuration":
		err = set(r, func(e encryptionRules) { b.Encryption = e.Rule.Get() })
	case "object_lock_configuration":
		err = set(r, func(l lockRules) { b.Lock = l.lock(true) })
	case "cors_configuration":
		err = set(r, func(c corsResource) { b.CORS = c.Rules })
	case "logging":
		err = set(r, func(l Logging) { b.Logging = l })
	case "notification":
		err = set(r, func(n Notification) { b.Notification = n })
	case "replication_configuration":
		err = set(r, func(c Replication) { b.Replication = c })
	default:
		b.Unknown = append(b.Unknown, resource)
		return nil
	}
	differs := len(before) > 0 && !slices.Equal(before, b.outline(r.Type))
	if isSecond || differs {
		b.Conflicts = append(b.Conflicts, resource)
	}
	return err
}

func set[T any](r *tfjson.StateResource, use func(T)) error {
	value, err := decode[T](r)
	use(value)
	return err
}

// outline returns the facts that both forms have of a resource type's part. It is empty
// for what a new bucket has, since that is what a bucket shows until its first refresh.
func (b *Bucket) outline(resourceType string) []string {
	var facts []string
	add := func(has bool, values ...any) {
		if has {
			facts = append(facts, fmt.Sprintln(values...))
		}
	}
	switch strings.TrimPrefix(resourceType, bucketType+"_") {
	case "policy":
		add(b.Policy != "", statementsOf(b.Policy))
	case "acl":
		add(len(b.ACL) > 0)
	case "versioning":
		add(b.Versioning.Enabled)
	case "server_side_encryption_configuration":
		add(b.Encryption.Default.Get().Key != "", b.Encryption.Default.Get())
	case "object_lock_configuration":
		add(b.Lock.Mode != "", b.Lock)
	case "logging":
		add(b.Logging.Bucket != "", b.Logging.Bucket, b.Logging.Prefix)
	case "cors_configuration":
		for _, r := range b.CORS {
			add(true, slices.Sorted(slices.Values(slices.Concat(r.Origins, r.Methods))))
		}
	case "lifecycle_configuration":
		for _, r := range b.Lifecycle.Rules {
			add(true, r.ID, r.On(), r.Expiration.Get().Days, r.OldExpiration.Get().Days, len(r.Transitions))
		}
	case "replication_configuration":
		for _, r := range b.Replication.Rules {
			add(true, r.On(), r.Destination.Get().BucketARN)
		}
	}
	slices.Sort(facts)
	return facts
}

// statementsOf returns a policy's effects and IDs. S3 rewrites the rest.
func statementsOf(policy string) []string {
	var doc struct {
		Statement []struct{ Sid, Effect string }
	}
	_ = json.Unmarshal([]byte(policy), &doc) // What cannot be read has no outline.
	var all []string
	for _, s := range doc.Statement {
		all = append(all, cmp.Or(s.Sid, s.Effect))
	}
	slices.Sort(all)
	return all
}
