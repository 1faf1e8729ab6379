package main

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/cnpg"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/internal/testkit/testpki"
)

const (
	database = ours + "kind: PostgresDatabase\nmetadata: {name: db, namespace: shop}\nspec: {costCenter: \"4711\", storageGi: 40}\n"
	network  = "{vpcId: vpc-0a1b2c3d, subnetIds: [subnet-0a1b2c3d, subnet-0a1b2c3e], clientSecurityGroupIds: [sg-0a1b2c3d]}"
	networks = "installation: test, networks: {eu-central-1: " + network + "}"

	inCluster, onRDS = "PostgreSQL 18 runs with", "PostgreSQL 18 runs in eu-central-1"
)

var cnpgSettings, rdsSettings = config("postgresdatabase-cnpg", ""), config("postgresdatabase-aws", networks)

func having(fields string) string { return with(database, `"4711"`, `"4711", `+fields) }

func choosing(backend string) string {
	return having("crossplane: {compositionSelector: {matchLabels: {backend: " + backend + "}}}")
}

func TestTheBackendOfADatabase(t *testing.T) {
	using := func(settings, orders string, exit int, says ...string) invocation {
		i := invocation{
			args: "preview - -o summary --settings s", files: files{"s": settings, "-": orders}, exit: exit, says: says, lacks: texts("bucket", "objects"),
		}
		if settings == "" {
			i.args = "preview - -o summary"
		}
		return i
	}
	const needsSettings = "the backend rds has settings without a default: give the EnvironmentConfig postgresdatabase-aws"
	both, inIreland := stream(cnpgSettings, rdsSettings), having("region: eu-west-1")
	runAll(t, map[string]invocation{
		"NoSettings":      using("", database, 0, inCluster),
		"ByItsSettings":   using(rdsSettings, database, 0, onRDS),
		"DefaultOfBoth":   using(both, database, 0, inCluster),
		"Chosen":          using(both, choosing("rds"), 0, onRDS),
		"Misspelt":        using(both, choosing("aws"), 0, "write cnpg or rds", inCluster),
		"RegionInCluster": using("", inIreland, 1, "input:4: PostgresDatabase shop/db: spec.region"),

		"RDSWithoutSettings": using("", choosing("rds"), 1, needsSettings),
		"OnlyItsInput":       using("kind: RDSSettings", database, 1, needsSettings),
		"EmptySettings":      using(config("postgresdatabase-aws", ""), database, 1, "data.networks: is missing"),
		"FaultInSettings":    using(config("postgresdatabase-cnpg", "sizes: {tiny: {}}"), database, 1, "s:3: data.sizes"),
		"FaultInOneRegion": using(with(rdsSettings, "networks: {", "networks: {eu-west-1: "+with(network, "vpc-", "")+", "),
			stream(inIreland, with(inIreland, "name: db", "name: b")), 1, `s:3: data.networks["eu-west-1"].vpcId`),
		"OtherName":       using(config("databases", "storageClass: fast"), database, 0, "reads the EnvironmentConfig postgresdatabase-cnpg:"),
		"OtherNameForRDS": using(config("databases", networks), database, 0, "reads the EnvironmentConfig postgresdatabase-aws:", onRDS),

		"Moved": {
			args: "diff old new --settings s", files: files{"s": both, "old": database, "new": choosing("rds")},
			exit: 1, says: texts("never changes its backend: make a new order and copy the data"),
		},
	})
}

func TestWhatLooksLikeADatabase(t *testing.T) {
	beside := func(other string, exit int, says ...string) invocation {
		return invocation{args: "check o", files: files{"o/a.yaml": bucket, "o/b.yaml": other}, exit: exit, says: says}
	}
	plain := with(database, ", storageGi: 40", "")
	foreign := with(database, "platform.example.com", "db.acme.io", `costCenter: "4711"`, "owner: shop")
	runAll(t, map[string]invocation{
		"Typo":               beside(with(plain, "PostgresDatabase", "PostgressDatabase"), 1, `PostgresDatabase shop/db: kind: "PostgressDatabase" is not valid`),
		"NoKind":             beside(with(database, "kind: PostgresDatabase\n", ""), 1, `PostgresDatabase shop/db: kind: "" is not valid`),
		"HalfAKind":          beside(with(plain, "PostgresDatabase", "Postgres"), 0, "the kind PostgresDatabase\n"),
		"OtherKind":          beside(with(database, "PostgresDatabase", "SQLInstance"), 0, "the kind PostgresDatabase\n"),
		"TypoInAnotherGroup": beside(with(plain, "platform.example.com", "acme.io", "PostgresDatabase", "PostgresDatabases"), 0, "the kind PostgresDatabase\n"),
		"AnotherGroup":       beside(with(database, "platform.example.com", "acme.io"), 0, "2 orders, no faults"),
		"NoCostCenter":       beside(with(database, `costCenter: "4711", `, ""), 1, "spec.costCenter"),
		"AnotherPlatforms":   beside(foreign, 0, "warning: is not checked, because it has another API group and no costCenter", "1 order, no faults"),
		"AndOurGroupIsKnown": {
			args: "check o --settings s", says: texts("1 order, no faults"), lacks: texts("warning"),
			files: files{"o/a.yaml": bucket, "o/b.yaml": foreign, "s": "kind: Composition\nspec: {compositeTypeRef: {apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket}}"},
		},
	})
}

// A liveDatabase is a cluster in which the order database is Available.
type liveDatabase struct {
	*kube.Cluster

	settings string
	// requests are all that Crossplane has sent.
	requests []*fnv1.RunFunctionRequest
}

const databaseID = "PostgresDatabase/shop/db"

func onEachBackend(t *testing.T, test func(*testing.T, *liveDatabase)) {
	t.Helper()
	withCNPG := &liveDatabase{Cluster: subject.NewArchiveCluster(simulator.OnMinIO).Cluster, settings: stream(cnpgSettings, config("objectbucket-minio", ""))}
	cnpg.Install(withCNPG.Cluster).InstallPlugin(withCNPG.Cluster)
	withRDS := &liveDatabase{Cluster: subject.NewRDSCluster(), settings: rdsSettings}
	withRDS.Controllers = append(withRDS.Controllers, rds.New().Run)
	withRDS.Create(with(rds.DefaultConfig, "default", "aws-platform"))
	withRDS.Patch("EnvironmentConfig//postgresdatabase-aws", "data: {"+networks+"}")

	for name, c := range map[string]*liveDatabase{"cnpg": withCNPG, "rds": withRDS} {
		t.Run(name, func(t *testing.T) {
			c.OnResponse = func(req *fnv1.RunFunctionRequest, _ *fnv1.RunFunctionResponse) { c.requests = append(c.requests, req) }
			c.Create(namespace("shop", ""))
			c.Create(database)
			c.Settle()
			if got := kube.ConditionOf(c.Objects[databaseID], "Provisioned"); got.Reason != "Available" {
				t.Fatalf("the order says %v", got)
			}
			test(t, c)
		})
	}
}

// secrets returns the password as it is, and each encoded value that holds it.
func (c *liveDatabase) secrets(t *testing.T) []string {
	t.Helper()
	secret := c.Objects["Secret/shop/db-postgres"]
	password, err := base64.StdEncoding.DecodeString(pbstruct.Text(secret, "data", "PGPASSWORD"))
	if err != nil || len(password) < 8 {
		t.Fatalf("the password is %q, %v", password, err)
	}
	return texts(string(password), pbstruct.Text(secret, "data", "PGPASSWORD"), pbstruct.Text(secret, "data", "DATABASE_URL"))
}

func TestDiffOfLiveDatabases(t *testing.T) {
	onEachBackend(t, func(t *testing.T, c *liveDatabase) {
		t.Helper()
		fleet, secrets := printed(t, c.Cluster), c.secrets(t)
		if !strings.Contains(fleet(), secrets[1]) {
			t.Fatal("the fleet lacks the Secret")
		}
		against := func(orders string, exit int, says ...string) invocation {
			return invocation{
				args: "diff - new --settings s", files: files{"-": fleet(), "new": orders, "s": c.settings}, exit: exit, says: says, lacks: texts("warning"),
			}
		}
		of := func(args, text string, exit int, says ...string) invocation {
			return invocation{args: args + " --settings s", files: files{"a": text, "s": c.settings}, exit: exit, says: says}
		}
		withoutSecrets := of("diff a a", fleet("Secret/"), 0, "No changes")
		withoutSecrets.lacks = texts("warning")
		cases := map[string]invocation{
			"Itself":         against(fleet(), 0, "No changes in "),
			"ItsOrder":       against(database, 0, "No changes in 1 order"),
			"MoreStorage":    against(with(database, "40", "80"), 2, "The storage changes from 40 GiB to 80 GiB."),
			"LessStorage":    against(with(database, "40", "30"), 1, "spec.storageGi: is 30, but the database has 40 GiB"),
			"OtherVersion":   against(having("version: 17"), 1, "spec.version: is 17, but the database has version 18"),
			"NotRetained":    against(having("retainOnDelete: false"), 2, "Ends a protection\n  PostgresDatabase shop/db\n"),
			"Deleted":        against("", 2, "The Secret goes, and the database stays."),
			"WithoutSecrets": withoutSecrets,
			"OnlyOrders":     of("diff a a", fleet("Secret/", "Cluster/", "N", "I", "S", "Par", "O"), 0, "give kubectl get the kinds postgresdatabases,"),

			"Markdown": {
				args: "diff a b -o markdown --settings s", files: files{"a": fleet(), "b": having("size: large"), "s": c.settings}, exit: 2,
				says: texts("The server changes"),
			},
			"PreviewYAML":    of("preview a -o yaml", fleet(), 0, "PGPASSWORD: GENERATED"),
			"PreviewJSON":    of("preview a -o json", fleet(), 0, `"PGPASSWORD": "GENERATED"`),
			"PreviewSummary": of("preview a -o summary", fleet("ObjectBucket/"), 0, "40 GiB"),
			"ForGitHub":      of("check a -o github", with(fleet(), "storageGi: 40", "storageGi: none"), 1, "::error"),
			"BrokenSecret":   of("diff a a", with(fleet(), "PGPASSWORD: ", "PGPASSWORD: ["), 1),
			"WrongKey":       of("diff a a", with(fleet(), "resource-name: secret", "resource-name: usage"), 1),
		}
		for name, i := range cases {
			i.lacks = slices.Concat(i.lacks, secrets, texts("the bucket"))
			cases[name] = i
		}
		runAll(t, cases)
	})
}

func TestNoPasswordInTheDebugLog(t *testing.T) {
	onEachBackend(t, func(t *testing.T, c *liveDatabase) {
		t.Helper()
		secrets := c.secrets(t)
		// A refusal and a fatal result are logged too.
		c.Patch(databaseID, `spec: {storageGi: 30}`)
		c.Settle()
		c.Patch("Secret/shop/db-postgres", `metadata: {annotations: {crossplane.io/composition-resource-name: usage}}`)
		c.Step()

		ca, address := testpki.NewCA(), freeAddress(t)
		p, carried := serve(t, ca.WriteFolder(t.TempDir()), address, "--debug"), 0
		conn := dial(address, ca.Client())
		defer conn.Close()
		for _, req := range c.requests {
			if _, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(), req); err != nil {
				t.Fatal(err)
			}
			carried += strings.Count(req.String(), secrets[1])
		}
		p.terminate(t)
		log := p.logged()
		if carried == 0 || !strings.Contains(log, "Available") || !strings.Contains(log, "spec.storageGi") || !strings.Contains(log, "resourceRefs") {
			t.Fatalf("the requests had the password %d times, and the log must have each outcome:\n%s", carried, log)
		}
		if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(log, secret) }) {
			t.Errorf("the password is in:\n%s", log)
		}
	})
}
