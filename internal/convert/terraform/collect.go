package terraform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

const bucketType = "aws_s3_bucket"

// collect gives each resource to its bucket. Split resources are read last, because
// a bucket's own attributes repeat them only after a refresh, and only in part.
func collect(resources []*tfjson.StateResource) (*State, error) {
	slices.SortStableFunc(resources, func(a, b *tfjson.StateResource) int { return strings.Compare(a.Address, b.Address) })
	state, buckets := &State{keys: keyARNs(resources), KeyAddresses: map[string]string{}}, map[string]*Bucket{}
	for _, r := range resources {
		if r.Type == "aws_kms_key" || r.Type == "aws_kms_replica_key" {
			state.KeyAddresses[attribute(r, "arn")] = r.Address
		}
		if r.Type != bucketType || r.DeposedKey != "" {
			continue
		}
		b, err := readBucket(r)
		if err != nil {
			return nil, err
		}
		if earlier := buckets[b.Name]; earlier != nil {
			b.Resources, b.Conflicts = slices.Concat(earlier.Resources, b.Resources),
				slices.Concat(earlier.Conflicts, b.Resources)
		}
		buckets[b.Name] = b
	}

	for _, r := range resources {
		resource, name := Resource{r.Address, r.Type}, attribute(r, "bucket")
		isPart := strings.HasPrefix(r.Type, bucketType+"_") && r.Type != "aws_s3_bucket_object"
		switch b := buckets[name]; {
		case !strings.HasPrefix(r.Type, "aws_s3_"):
		case r.DeposedKey != "":
			state.Strays = append(state.Strays, Stray{resource, name, true})
		case r.Type == bucketType:
		case b != nil && isPart:
			if err := b.add(r); err != nil {
				return nil, err
			}
		case b != nil:
			b.Users = append(b.Users, resource)
		case isPart || r.Type == "aws_s3_directory_bucket":
			state.Strays = append(state.Strays, Stray{resource, name, false})
		}
	}
	state.Buckets = slices.SortedFunc(maps.Values(buckets),
		func(a, b *Bucket) int { return strings.Compare(a.Name, b.Name) })
	return state, nil
}

func attribute(r *tfjson.StateResource, name string) string {
	text, _ := r.AttributeValues[name].(string)
	return text
}

func keyARNs(resources []*tfjson.StateResource) map[string]string {
	arns := map[string]string{}
	for _, r := range resources {
		switch r.Type {
		case "aws_kms_key", "aws_kms_replica_key":
			// The replicas of a key share its ID.
			id, arn := attribute(r, "key_id"), attribute(r, "arn")
			arns[inRegionOf(arn, id)] = arn
		case "aws_kms_alias":
			alias, arn := attribute(r, "arn"), attribute(r, "target_key_arn")
			arns[alias], arns[inRegionOf(alias, attribute(r, "name"))] = arn, arn
		}
	}
	return arns
}

func inRegionOf(arn, name string) string {
	_, rest, _ := strings.Cut(arn, ":kms:")
	region, _, _ := strings.Cut(rest, ":")
	return region + " " + name
}

// KeyARN returns the ARN for a key's ID or alias, if the state has that key. Else it returns the name as it is.
func (s *State) KeyARN(region, name string) string {
	if name == "" {
		return ""
	}
	return cmp.Or(s.keys[name], s.keys[region+" "+name], name)
}
