package order

import (
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxCORSRules  = 10
	maxCORSValues = 20
	maxCORSValue  = 255
)

var (
	originPattern  = regexp.MustCompile(`^(\*|[a-z][a-z0-9+.-]*://([a-z0-9.*_-]+|\[[0-9a-f:]+\])(:[0-9*]+)?)$`)
	methodPattern  = regexp.MustCompile(`^(GET|HEAD|PUT|POST|DELETE)$`)
	headerPattern  = regexp.MustCompile(`^[\w.*-]+$`)
	exposedPattern = regexp.MustCompile(`^[\w.-]+$`)
)

func checkCORS(rules []CORSRule, faults *fault.List) {
	if !faults.Fits("spec.cors", len(rules), maxCORSRules) {
		return
	}
	for i, r := range rules {
		field := fault.Index("spec.cors", i)
		if len(r.Origins) == 0 {
			faults.Addf(field+".origins", "is missing: list an origin, such as https://app.example.com")
		}
		if len(r.Methods) == 0 {
			faults.Addf(field+".methods", "is missing: list a method, such as GET")
		}
		checkCORSValues(field+".origins", r.Origins, originPattern, "write * or scheme://host[:port] in lower case, with no path and at most one *", faults)
		checkCORSValues(field+".methods", r.Methods, methodPattern, "write GET, HEAD, PUT, POST or DELETE", faults)
		checkCORSValues(field+".headers", r.Headers, headerPattern, "write one header's name, with at most one *", faults)
		checkCORSValues(field+".exposeHeaders", r.ExposeHeaders, exposedPattern, "write one header's name, without *", faults)
		if r.MaxAgeSeconds < 0 {
			faults.Addf(field+".maxAgeSeconds", "%d is out of range: write 0 or more", r.MaxAgeSeconds)
		}
		if j := slices.IndexFunc(rules[:i], r.matchesSameRequests); j >= 0 {
			faults.Addf(field, "repeats the origins, methods and headers of rule %d, and S3 uses only the first: merge the two", j)
		}
	}
}

func (r CORSRule) matchesSameRequests(other CORSRule) bool {
	return sameSet(r.Origins, other.Origins) && sameSet(r.Methods, other.Methods) && sameSet(r.Headers, other.Headers)
}

func sameSet(a, b []string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func checkCORSValues(field string, values []string, pattern *regexp.Regexp, fix string, faults *fault.List) {
	faults.CheckSet(field, values, maxCORSValues, func(v string) bool {
		return len(v) <= maxCORSValue && pattern.MatchString(v) && strings.Count(v, "*") <= 1
	}, fix)
}
