package chart

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestBadValuesAreRefused(t *testing.T) {
	const (
		withMinIO   = "minio: {providerConfig: {endpoint: 'https://m'}}\nobjectbucket: {backends: [aws, minio], "
		withCluster = "aws: {clusterArn: 'arn:aws:eks:us-east-1:111122223333:cluster/a'}\nobjectbucket: {"
	)
	for values, words := range map[string]string{
		`installation: ""`:                   `installation has "": give an ID`,
		`installation: CHANGE ME`:            `installation has "CHANGE ME"`,
		`installation: 12345`:                `'/installation'`,
		`installations: a`:                   `'installations' not allowed`,
		`postgresdatabase: {enabled: true}`:  `needs objectbucket.settings.podIdentity`,
		`group: Acme`:                        `group has "Acme"`,
		`group: null`:                        `'group'`,
		`registry: "oci://r.acme.io"`:        `registry has "oci://r.acme.io"`,
		`registry: r.acme.io/platform/`:      `registry has`,
		`regions: []`:                        `regions has ""`,
		`regions: us-east-1`:                 `'/regions'`,
		`regions: [Frankfurt]`:               `regions has "Frankfurt"`,
		`defaultRegion: us-east-1`:           `defaultRegion has "us-east-1": give one of regions`,
		`gitopsUsers: ["a'] || true || ['"]`: `gitopsUsers has`,
		`shared: {tag: {a: b}}`:              `'tag' not allowed`,
		`shared: {costCenters: [4711]}`:      `'/shared/costCenters/0'`,
		`shared: {costCenters: [CC-1]}`:      `has "CC-1": give values that match costCenterPattern`,

		`objectbucket: {backends: [gcs]}`:                                    `objectbucket.backends has "gcs": give aws, minio, or both`,
		`objectbucket: {backends: []}`:                                       `objectbucket.backends has ""`,
		`objectbucket: {backends: [aws, aws]}`:                               `objectbucket.backends has "aws,aws"`,
		`objectbucket: {defaultBackend: minio}`:                              `objectbucket.defaultBackend has "minio"`,
		`objectbucket: {backends: [minio]}`:                                  `minio.providerConfig.endpoint has ""`,
		`objectbucket: {settings: {namePrefx: a}}`:                           `'namePrefx' not allowed`,
		`objectbucket: {settings: {allow: {forceDestory: true}}}`:            `'forceDestory' not allowed`,
		`objectbucket: {settings: {tenants: [{namespaces: [a], tag: {}}]}}`:  `'/objectbucket/settings/tenants/0'`,
		`objectbucket: {settings: {costCenterPattern: a}}`:                   `'costCenterPattern' not allowed`,
		`objectbucket: {settings: {trustedAccounts: [111122223333]}}`:        `'/objectbucket/settings/trustedAccounts/0'`,
		`objectbucket: {settings: {quotaGi: 1}}`:                             `objectbucket.settings.quotaGi is not a setting of aws: move it to objectbucket.backendSettings`,
		`objectbucket: {backendSettings: {aws: {quotaGi: 1}}}`:               `'quotaGi' not allowed`,
		`objectbucket: {backendSettings: {minio: {quotaGi: 1}}}`:             `objectbucket.backendSettings has "minio"`,
		`postgresdatabase: {enabled: "yes"}`:                                 `'/postgresdatabase/enabled'`,
		`postgresdatabase: {settings: {sizes: {small: {instanceClass: a}}}}`: `postgresdatabase.settings.sizes.small.instanceClass is not a setting of cnpg`,
		`tenantnamespace: {backends: [aws]}`:                                 `'backends' not allowed`,
		`tenantnamespace: {settings: {tiers: {small: {cpus: 1}}}}`:           `'cpus' not allowed`,
		"backupschedule: {enabled: true}\nobjectbucket: {enabled: false}":    `backupschedule.enabled needs buckets`,
		`objectbucket: {settings: {regions: [us-east-1]}}`:                   `has "us-east-1": give only regions from the value regions`,
		`objectbucket: {formerBuckets: ["*"]}`:                               `objectbucket.formerBuckets has "*"`,
		`aws: {ownProviders: {s3: mine}}`:                                    `aws.ownProviders has "s3"`,
		`aws: {providerVersion: v3.0.0}`:                                     `aws.providerVersion has`,
		`aws: {clusterArn: prod}`:                                            `aws.clusterArn has "prod"`,
		`aws: {clusterArn: "arn:aws:eks:us-east-1:111122223333:cluster/a"}`:  `needs objectbucket.settings.namePrefix`,
		`aws: {teamAccounts: {team-a: [a]}}`:                                 `aws.teamAccounts has "team-a"`,
		`minio: {providerConfig: {endpont: a}}`:                              `'endpont' not allowed`,
		`function: {replicas: 0}`:                                            `'/function/replicas'`,

		withMinIO + `settings: {tenants: [{namespaces: [a], allow: {otherNamespaces: true}}]}}`:  `tenants[0].allow.otherNamespaces is not`,
		withCluster + `settings: {namePrefix: a, tenants: [{namespaces: [a], namePrefix: ""}]}}`: `no tenant may have an empty one`,
	} {
		if !strings.HasPrefix(values, "installation:") {
			values = minimal + values
		}
		if _, err := render(t, values); !project.IsRefusal(err, words) {
			t.Errorf("%s\ngives %v, want %q", values, err, words)
		}
	}
}

func TestCostCenterPatterns(t *testing.T) {
	for pattern, words := range map[string]string{
		`^CC-\d{4}$`:                        "",
		`[0-9]{4,6}|(EU|US)\.[A-Z ]{2,9}:?`: "",
		`(?:\w|[.+-])+`:                     "",

		``:                        "an empty value",
		`A|B?`:                    "an empty value",
		`\d*`:                     "an empty value",
		`CC-[0-9`:                 "not a regular expression",
		`a)|(b`:                   "not a regular expression",
		`a\`:                      "not a regular expression",
		`CC.\d{4}`:                "characters other than",
		`R&D`:                     "characters other than",
		`[A-z]`:                   "characters other than",
		`[^a]`:                    "characters other than",
		`^A$|^B$`:                 "^ or $ inside",
		`A$(B)`:                   "^ or $ inside",
		`(?i)cc`:                  "it has (?i",
		`[[:digit:]]`:             "it has [:digit:]",
		`it's`:                    "it has '",
		strings.Repeat("[a]", 86): "more than 256",
	} {
		if _, err := render(t, minimal, "--set-literal", "costCenterPattern="+pattern); !project.IsRefusal(err, words) {
			t.Errorf("%s gives %v, want %q", pattern, err, words)
		}
	}
}
