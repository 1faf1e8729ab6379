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
	refused := want{Fatal: true, Reason: "InvalidOrder", Says: []string{"spec.costCenter", "write a string that matches "}}
	run(t, cases{
		"Chosen": {
			Reason: "The value becomes the tag.",
			Args:   []step{chosen, settle},
			Want:   want{Reason: "Available", Fields: tagged("CC-1042")},
		},
		"NotChosen": {
			Reason: "Without the setting, only digits pass.",
			Args:   []step{spec(`costCenter: CC-1042`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"4 to 6 digits"}},
		},
		"Digits":    {Reason: "The pattern replaces the default.", Args: []step{chosen, spec(`costCenter: "4711"`)}, Want: refused},
		"MoreAfter": {Reason: "The whole value must match.", Args: []step{chosen, spec(`costCenter: CC-10421`)}, Want: refused},
		"MoreAhead": {Reason: "That holds for each alternative.", Args: []step{chosen, spec(`costCenter: xHQ`)}, Want: refused},
		"NoTag":     {Reason: "No pattern lets in what S3 refuses.", Args: []step{pattern(`.*`), spec(`costCenter: R&D`)}, Want: refused},
		"TooLong":   {Reason: "Nor what is too long for it.", Args: []step{pattern(`.*`), spec(`costCenter: ` + strings.Repeat("a", 257))}, Want: refused},
		"Missing":   {Reason: "Nor an empty value.", Args: []step{pattern(`.*`), spec(`costCenter: null`)}, Want: refused},
		"Listed": {
			Reason: "The lists of the platform and of a tenant follow the pattern.",
			Args:   []step{chosen, platform(`{costCenters: [HQ], tenants: [{namespaces: [team-a], costCenters: [CC-1042]}]}`), settle},
			Want:   want{Reason: "Available", Fields: tagged("CC-1042")},
		},
		"ListedDigits": {
			Reason: "A listed value that no order could use is a fault.",
			Args:   []step{chosen, platform(`costCenters: ["4711"]`)},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"data.costCenters[0]", "matches"}},
		},
		"OnHold": {
			Reason: "Another fault does not put the cost center in doubt.",
			Args:   []step{chosen, settle, spec(`lifecycle: [{}]`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Omits: []string{"costCenter"}, Fields: tagged("CC-1042")},
		},
		"WithdrawnOnHold": {
			Reason: "The platform can still withdraw it.",
			Args:   []step{chosen, settle, spec(`lifecycle: [{}]`), platform(`costCenters: [HQ]`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Fields: tagged("null")},
		},
		"Changed": {
			Reason: "After a new pattern, the bucket keeps its tag until its order is corrected.",
			Args:   []step{settle, pattern(`HQ`)},
			Want:   want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{"matches HQ"}, Fields: tagged(`"4711"`)},
		},
		"BadPattern": {
			Reason: "The fault is the platform's alone.",
			Args:   []step{chosen, settle, input(`{costCenterPattern: 'a)|(b', costCenters: [HQ]}`)},
			Want: want{
				Held: true, Ready: true, Reason: "InvalidSettings", Says: []string{"costCenterPattern"},
				Omits: []string{"costCenters"}, Fields: tagged("CC-1042"),
			},
		},
		"InTheEnvironment": {
			Reason: "The XRD would not follow the EnvironmentConfig.",
			Args:   []step{platform(`costCenterPattern: HQ`)},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"data.costCenterPattern", "COST_CENTER_PATTERN"}},
		},
	})
}
