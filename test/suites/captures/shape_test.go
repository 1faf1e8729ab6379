package captures

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// What differs from one failure to the next: AWS's own words, and what wraps them.
var errorDetails = regexp.MustCompile(`^(\w+ failed: )?(async \w+ failed: failed to \w+ the resource: \[\{0).*RequestID: .*(\[\]\}\])$|` +
	`^(connect failed:).*(cannot get credentials secret).*`)

// Captures of one spec differ in these zero values, by whether the provider created, polled or imported the resource.
var passingZeros = regexp.MustCompile(`^atProvider\.(filter|rule\[\]\.filter\.\w+|.*\.replicaModifications|expectedBucketOwner)(: \{\}| = "")$`)

// shapeOf lists an object's fields. A setting's status has its values, and all
// else its types. Conditions that come and go while the provider retries count as one failure.
func shapeOf(o *structpb.Struct) []string {
	lines := fields("spec", pbstruct.At(o, "spec"), false)
	lines = append(lines, fields("finalizers", pbstruct.At(o, "metadata", "finalizers"), true)...)
	lines = append(lines, fields("atProvider", pbstruct.At(o, "status", "atProvider"), pbstruct.Text(o, "kind") != simulator.KindBucket)...)
	failure := failureOf(o)
	switch {
	case hasHalfIdentity(o):
		lines = append(lines, "fails with: "+strings.Join(strings.SplitN(failure, ":", 4)[:3], ":"))
	case failure != "":
		lines = append(lines, "fails with: "+errorDetails.ReplaceAllString(failure, "$2$4 … $3$5"))
	}
	for _, c := range kube.Conditions(o) {
		if failure == "" || c.Type == "Ready" {
			lines = append(lines, fmt.Sprintf("%s is %s: %s", c.Type, c.Status, c.Reason))
		}
	}
	slices.Sort(lines)
	return slices.Compact(slices.DeleteFunc(lines, passingZeros.MatchString))
}

func fields(path string, v *structpb.Value, withValues bool) []string {
	var lines []string
	switch kind := v.GetKind().(type) {
	case nil:
	case *structpb.Value_StructValue:
		lines = []string{path + ": {}"}
		for key, field := range kind.StructValue.GetFields() {
			// The status keeps the tags of the past, which a replay does not have.
			if strings.HasPrefix(path, "atProvider.tags") {
				key = "*"
			}
			// AWS writes a policy in other bytes.
			lines = append(lines, fields(path+"."+key, field, withValues && key != "policy")...)
		}
	case *structpb.Value_ListValue:
		for _, item := range kind.ListValue.GetValues() {
			lines = append(lines, fields(path+"[]", item, withValues)...)
		}
	default:
		lines = []string{fmt.Sprintf("%s: %T", path, v.AsInterface())}
		if withValues {
			lines[0] = fmt.Sprintf("%s = %#v", path, v.AsInterface())
		}
	}
	return lines
}

// isSummary reports whether a line is about the settings that a Bucket shows.
// Whether it shows them yet depends on the time of the provider's last poll.
func isSummary(line string) bool {
	return slices.ContainsFunc([]string{"lifecycleRule", "corsRule", "logging.", "replicationConfiguration.", "serverSideEncryptionConfiguration."},
		func(block string) bool {
			return strings.HasPrefix(line, "atProvider."+block)
		})
}
