package objectbucket_test

import (
	"strings"
	"testing"
)

func TestCostCenterPattern(t *testing.T) {
	pattern := func(p string) step { return input(`{environmentConfig: objectbucket, costCenterPattern: '` + p + `'}`) }
	chosen := steps(pattern(`CC-\d{4}|HQ`), spec(`costCenter: CC-1042`))
	tagged := func(value string) map[string]string {
		return map[string]string{"bucket": `spec: {forProvider: {tags: {cost-center: ` + value + `}}}`}
	}
	refused := want{fatal: true, reason: "InvalidOrder", says: []string{"spec.costCenter", "write a string that matches "}}
	run(t, map[string]scenario{
		"Chosen": {
			reason: "The value becomes the tag.",
			args:   []step{chosen, settle},
			want:   want{ready: true, reason: "Available", has: tagged("CC-1042")},
		},
		"NotChosen": {
			reason: "Without the setting, only digits pass.",
			args:   []step{spec(`costCenter: CC-1042`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"4 to 6 digits"}},
		},
		"Digits":    {reason: "The pattern replaces the default.", args: []step{chosen, spec(`costCenter: "4711"`)}, want: refused},
		"MoreAfter": {reason: "The whole value must match.", args: []step{chosen, spec(`costCenter: CC-10421`)}, want: refused},
		"MoreAhead": {reason: "That holds for each alternative.", args: []step{chosen, spec(`costCenter: xHQ`)}, want: refused},
		"NoTag":     {reason: "No pattern lets in what S3 refuses.", args: []step{pattern(`.*`), spec(`costCenter: R&D`)}, want: refused},
		"TooLong":   {reason: "Nor what is too long for it.", args: []step{pattern(`.*`), spec(`costCenter: ` + strings.Repeat("a", 257))}, want: refused},
		"Missing":   {reason: "Nor an empty value.", args: []step{pattern(`.*`), spec(`costCenter: null`)}, want: refused},
		"Listed": {
			reason: "The lists of the platform and of a tenant follow the pattern.",
			args:   []step{chosen, platform(`{costCenters: [HQ], tenants: [{namespaces: [team-a], costCenters: [CC-1042]}]}`), settle},
			want:   want{ready: true, reason: "Available", has: tagged("CC-1042")},
		},
		"ListedDigits": {
			reason: "A listed value that no order could use is a fault.",
			args:   []step{chosen, platform(`costCenters: ["4711"]`)},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"data.costCenters[0]", "matches"}},
		},
		"OnHold": {
			reason: "Another fault does not put the cost center in doubt.",
			args:   []step{chosen, settle, spec(`lifecycle: [{}]`)},
			want:   want{held: true, reason: "InvalidOrder", omits: []string{"costCenter"}, has: tagged("CC-1042")},
		},
		"WithdrawnOnHold": {
			reason: "The platform can still withdraw it.",
			args:   []step{chosen, settle, spec(`lifecycle: [{}]`), platform(`costCenters: [HQ]`)},
			want:   want{held: true, reason: "InvalidOrder", has: tagged("null")},
		},
		"Changed": {
			reason: "After a new pattern, the bucket keeps its tag until its order is corrected.",
			args:   []step{settle, pattern(`HQ`)},
			want:   want{held: true, reason: "InvalidOrder", says: []string{"matches HQ"}, has: tagged(`"4711"`)},
		},
		"BadPattern": {
			reason: "The fault is the platform's alone.",
			args:   []step{chosen, settle, input(`{costCenterPattern: 'a)|(b', costCenters: [HQ]}`)},
			want:   want{held: true, reason: "InvalidSettings", says: []string{"costCenterPattern"}, omits: []string{"costCenters"}, has: tagged("CC-1042")},
		},
		"InTheEnvironment": {
			reason: "The XRD would not follow the EnvironmentConfig.",
			args:   []step{platform(`costCenterPattern: HQ`)},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"data.costCenterPattern", "COST_CENTER_PATTERN"}},
		},
	})
}
