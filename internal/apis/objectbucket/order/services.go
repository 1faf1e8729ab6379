package order

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

const maxSourceARN = 320

// A serviceRule has what AWS requires of a grant to one service.
type serviceRule struct {
	level Level
	// source matches a sourceArn. A * can only come after the account.
	source  *regexp.Regexp
	example string
	// addsFolder is set if the service writes under AWSLogs/, after the prefix.
	addsFolder bool
	// needsSSES3 is set if the service cannot write to a bucket with a KMS key.
	needsSSES3 bool
}

func source(rest string) *regexp.Regexp { return regexp.MustCompile(`^arn:aws[a-z-]*:` + rest + `$`) }

var serviceRules = map[Service]serviceRule{
	CloudFront: {
		level:   Read,
		source:  source(`cloudfront::[0-9]{12}:distribution/([A-Z0-9]+|[A-Z0-9]*\*)`),
		example: "arn:aws:cloudfront::111122223333:distribution/E2ABCDEF",
	},
	LoadBalancerLogs: {
		level: Write, addsFolder: true, needsSSES3: true,
		source:  source(`elasticloadbalancing:[a-z0-9-]+:[0-9]{12}:loadbalancer/([\w/-]+|[\w/-]*\*)`),
		example: "arn:aws:elasticloadbalancing:eu-central-1:111122223333:loadbalancer/*",
	},
	S3AccessLogs: {
		level: Write, needsSSES3: true,
		source:  source(`s3:::([a-z0-9.-]+|[a-z0-9.-]*\*)`),
		example: "arn:aws:s3:::name",
	},
	CloudTrail: {
		level: Write, addsFolder: true,
		source:  source(`cloudtrail:[a-z0-9-]+:[0-9]{12}:trail/([\w.-]+|[\w.-]*\*)`),
		example: "arn:aws:cloudtrail:eu-central-1:111122223333:trail/name",
	},
	VendedLogs: {
		level: Write, addsFolder: true,
		source:  source(`logs:[a-z0-9-]+:[0-9]{12}:([\w/:.-]+|[\w/:.-]*\*)`),
		example: "arn:aws:logs:eu-central-1:111122223333:*",
	},
}

func checkSource(field string, g Grant, faults *fault.List) {
	rule, known := serviceRules[g.Service]
	inARN := aws.SplitARN(g.SourceARN).Account
	switch {
	case !known:
		faults.Addf(field+".service", "%s is not valid: write CloudFront, LoadBalancerLogs, S3AccessLogs, CloudTrail or VendedLogs", fault.Quote(string(g.Service)))
	case g.SourceARN == "":
		faults.Addf(field+".sourceArn", "is missing: write what %s acts for, such as %s", g.Service, rule.example)
	case len(g.SourceARN) > maxSourceARN || !rule.source.MatchString(g.SourceARN):
		faults.Addf(field+".sourceArn", "%s is not valid for %s: write an ARN such as %s, with a * only at its end", fault.Quote(g.SourceARN), g.Service, rule.example)
	case inARN == "" && g.SourceAccount == "":
		faults.Addf(field+".sourceAccount", "is missing, and a bucket's ARN has no account: write the account of the buckets that log")
	case inARN == "":
		checkAccount(field+".sourceAccount", g.SourceAccount, faults)
	case cmp.Or(g.SourceAccount, inARN) != inARN:
		faults.Addf(field+".sourceAccount", "%s is not the account in sourceArn: remove it", fault.Quote(g.SourceAccount))
	}
}

// checkService checks that a service can use a grant in this order's bucket.
func (s *Spec) checkService(field string, g Grant, faults *fault.List) {
	rule, known := serviceRules[g.Service]
	if !known {
		return
	}
	if g.Level != rule.level {
		faults.Addf(field+".level", "%s is not valid for %s: write %s", g.Level, g.Service, rule.level)
	}
	isPlainFolder := strings.HasSuffix(g.Prefix, "/") && !strings.Contains(g.Prefix, "AWSLogs")
	if rule.addsFolder && g.Prefix != "" && !isPlainFolder {
		faults.Addf(field+".prefix", "%s is not valid, because %s adds AWSLogs/ to it: end it with a slash, and leave AWSLogs out", fault.Quote(g.Prefix), g.Service)
	}
	if rule.needsSSES3 && s.Encryption != nil {
		faults.Addf("spec.encryption.kmsKeyArn", "cannot be used, because %s cannot write to KMS: remove it, or use another bucket for the logs", g.Service)
	}
	if g.Service == S3AccessLogs && s.ObjectLock != nil {
		faults.Addf(field+".service", "S3AccessLogs cannot write to a bucket with objectLock: use another bucket for the logs")
	}
}

// ServiceWithoutKMS returns a service of the order that cannot write to KMS, or "".
func (s *Spec) ServiceWithoutKMS() Service {
	for _, g := range s.Access {
		if serviceRules[g.Service].needsSSES3 {
			return g.Service
		}
	}
	return ""
}

// ReceivesAccessLogs reports whether S3 may deliver access logs to the bucket.
func (s *Spec) ReceivesAccessLogs() bool {
	return slices.ContainsFunc(s.Access, func(g Grant) bool { return g.Service == S3AccessLogs })
}
