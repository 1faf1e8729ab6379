package terraform

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

// A snapshot is what S3 reports of a bucket.
type snapshot struct {
	policy string
	// facts has the ID of its rule, or "", for each line such as "lifecycle Rule[tmp/] Expiration Days=7".
	facts map[string]string
}

var parts = []string{
	"accelerate", "acl", "cors", "encryption", "inventory&id=objectbucket", "inventory&id=weekly",
	"lifecycle", "logging", "metrics&id=EntireBucket", "metrics&id=objectbucket",
	"notification", "object-lock", "ownershipControls", "publicAccessBlock", "replication", "tagging", "versioning", "website",
}

type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// texts returns the texts inside the children of some names.
func (e element) texts(names ...string) []string {
	var all []string
	for _, child := range e.Children {
		if len(names) == 0 || slices.Contains(names, child.XMLName.Local) {
			all = append(append(all, strings.Fields(child.Text)...), child.texts()...)
		}
	}
	return all
}

// These say which objects, callers or tag the rest of their element is about.
var selectors = []string{"Prefix", "Filter", "AllowedOrigin", "Key", "Name", "Queue", "Grantee"}

func snapshotOf(aws *tofu.AWS, bucket string) snapshot {
	s := snapshot{policy: aws.Get(bucket, "policy"), facts: map[string]string{}}
	for _, part := range parts {
		if text := aws.Get(bucket, part); text != "" {
			var root element
			project.Check(xml.Unmarshal([]byte(text), &root))
			s.add(part, "", root)
		}
	}
	return s
}

// add leaves out IDs, the order of rules, and how they are grouped, since those have no effect.
func (s snapshot) add(path, id string, e element) {
	if selected := e.texts(selectors...); len(selected) > 0 {
		slices.Sort(selected)
		path += "[" + strings.Join(selected, ",") + "]"
	}
	if slices.Equal(e.texts("Status"), []string{"Disabled"}) && strings.Contains(path, "lifecycle") {
		path += "(disabled)"
	}
	id += strings.Join(e.texts("ID"), "")
	for _, child := range e.Children {
		switch name := child.XMLName.Local; {
		case slices.Contains(selectors, name), name == "ID", name == "Id", name == "Priority", name == "Status" && strings.HasPrefix(path, "lifecycle"):
		case strings.HasSuffix(name, "Transition"):
			s.facts[path+" "+name+"="+strings.Join(slices.Sorted(slices.Values(child.texts())), ",")] = id
		case len(child.Children) > 0:
			s.add(path+" "+name, id, child)
		case !slices.Contains([]string{"", "0", "false"}, strings.TrimSpace(child.Text)):
			s.facts[path+" "+name+"="+strings.TrimSpace(child.Text)] = id
		}
	}
}

// explanations say which words in the list tell of a fact that comes (+) or goes (-). $1 is
// from the pattern, and $id is the rule's ID. No entry can excuse any other difference, such as a new expiry.
var explanations = []struct{ fact, words string }{
	{`^\+tagging .*\[(managed-by|objectbucket.*)\]`, "$1"},
	{`^\+tagging .*\[crossplane-`, "crossplane-*"},
	{`^-tagging .*\[(.*)\] Value=(.*)`, `"$1" loses its value "$2"`},
	{`^\+publicAccessBlock `, "blocks all public access"},
	{`^[-+]ownershipControls `, "ACLs are turned off"},
	{`^\+encryption .*=SSE-C`, "SSE-C"},
	{`^\+encryption .*=AES256`, ""},
	{`^-encryption .*=aws:kms`, "get SSE-S3"},
	{`^\+lifecycle Rule Abort.*=(\d+)`, "after $1"},
	{`^\+lifecycle Rule Expiration ExpiredObjectDeleteMarker`, "delete markers"},
	{`^\+lifecycle Rule NoncurrentVersionExpiration NoncurrentDays=36500$`, "100 years"},
	{`^-lifecycle `, `rule "$id"`},
	{`^-cors CORSRule\[(.*)\]`, "ends for $1"},
	{`^[-+]logging .*(Prefix|DateSource|TargetBucket)=`, "Access logs"},
	{`^\+notification .*Event=(.*)`, "gets all of $1"},
	{`^-notification .*Event=(s3:\w+):`, "gets all of $1"},
	{`^[-+]replication .*DeleteMarkerReplication`, "no longer copies delete markers"},
	{`^\+replication .*(Account=|Owner=Destination)`, "owns the copies"},
	{`^\+inventory&id=objectbucket .*(Frequency=Weekly|Bucket=.*acme-logs-euc1|Format=CSV|Versions=All|Field=|IsEnabled)`, `inventory "objectbucket"`},
}

// These have no field in an order. If they are there afterwards, the list must say so.
var unmanaged = map[string]string{
	`^website `: "website", `^inventory&id=weekly `: `"weekly"`, `^acl .*AllUsers`: "AllUsers",
}

// configurationDifferences also has what is left without a manager.
func configurationDifferences(before, after map[string]string) []difference {
	var all []difference
	for fact, id := range before {
		if _, stays := after[fact]; !stays {
			all = append(all, explained("-"+fact, id))
		}
	}
	for fact := range after {
		if _, had := before[fact]; !had {
			all = append(all, explained("+"+fact, ""))
		}
		for pattern, words := range unmanaged {
			if regexp.MustCompile(pattern).MatchString(fact) {
				all = append(all, difference{fact, [][]string{{"", words}}})
			}
		}
	}
	return all
}

func explained(fact, id string) difference {
	d := difference{what: fact}
	for _, e := range explanations {
		pattern := regexp.MustCompile(e.fact)
		if match := pattern.FindStringSubmatchIndex(fact); match != nil {
			d.toldBy = append(d.toldBy, []string{"", string(pattern.ExpandString(nil, strings.ReplaceAll(e.words, "$id", id), fact, match))})
		}
	}
	return d
}
