package names

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/installation"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
)

// Users' retained buckets have these names. Never change a vector.
func TestVectors(t *testing.T) {
	prod := Source{Prefix: "acme", Installation: "prod-eu-k7m2q", Namespace: "team-a", Name: "reports", UID: "ignored"}
	in := func(namespace, name string) string {
		return Source{Installation: "i", Namespace: namespace, Name: name}.Bucket()
	}
	cases := map[string]struct{ got, want string }{
		"Installation":       {prod.Bucket(), "acme-team-a-reports-fad57exkz6akiv"},
		"UID":                {Source{Namespace: "team-a", Name: "reports", UID: "f0f04560-51e6-4dfd-961d-d12bb7e94340"}.Bucket(), "team-a-reports-nxqep44h2exoby"},
		"ReservedPrefix":     {in("sthree", "logs"), "b-sthree-logs-notvtjhv3hauxx"},
		"Dot":                {in("a", "b.c"), "a-b-c-55cdl5hglgllfx"},
		"Long":               {in(strings.Repeat("n", 40), "a-b"+strings.Repeat("x", 40)), strings.Repeat("n", 40) + "-a-bxxxx-hj2ub4ngjocyhx"},
		"CutAtAHyphen":       {in(strings.Repeat("n", 47), "x"), strings.Repeat("n", 47) + "-xbicq7dudmo3mp"},
		"Replica":            {prod.Replica(prod.Bucket(), "eu-west-1"), "acme-team-a-reports-eu-west-1-nck7dzmlnfdpqt"},
		"ReplicaOfImport":    {prod.Replica("old.media", "eu-west-1"), "old-media-eu-west-1-lel5wd2tbp3wna"},
		"NewReplica":         {prod.NewReplica(prod.Bucket(), "eu-west-1"), "acme-team-a-reports-eu-west-1-nck7dzmlnfdpqt"},
		"NewReplicaOfImport": {prod.NewReplica("old.media", "eu-west-1"), "acme-old-media-eu-west-1-lel5wd2tbp3wna"},
		"Mark":               {installation.Tag("prod-eu-k7m2q"), "hxu5b2eqdfpusz"},
		"MarkOfNone":         {installation.Tag(""), "nfq7ucnypzpodn"},
		"UserObject":         {UserObject("reports", "app"), "reports-app-ykuycvod23357c"},
		"UserObjectAB":       {UserObject("a-b", "c"), "a-b-c-lcj35rakgphypy"},
		"UserObjectBC":       {UserObject("a", "b-c"), "a-b-c-24qr5o3ccdpbx2"},
		"UserObjectLong":     {UserObject("r.s", strings.Repeat("x", 60)), "r-s-" + strings.Repeat("x", 44) + "-kiodpcnlhdz4j6"},
		"User":               {User(prod.Bucket(), "team-a", "reports", "app"), "team-a-reports-app-kf7jbn46gqeejm"},
		"UserOfImport":       {User("old.media", "team-a", "reports", "app"), "team-a-reports-app-2jydr5w2h7chc6"},
		"UserLong":           {User("b", strings.Repeat("n", 47), "r.s", "app"), strings.Repeat("n", 47) + "-ntid4qp34nybv5"},
	}
	for name, tc := range cases {
		if tc.got != tc.want {
			t.Errorf("%s: got %s, want %s", name, tc.got, tc.want)
		}
	}
}

func TestValidAndDistinct(t *testing.T) {
	seeded.Check(t, 2000, func(t *rapid.T) {
		// Few letters, so that different orders often spell the same.
		label := rapid.OneOf(rapid.StringMatching(`[ab]([ab-]{0,61}[ab])?`), rapid.SampledFrom([]string{"sthree", "xn--a", "amzn-s3", "demo", "a-an", "1"}))
		orders := rapid.SliceOfNDistinct(rapid.Custom(func(t *rapid.T) Source {
			return Source{
				Installation: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "installation"),
				Namespace:    label.Draw(t, "namespace"),
				Name:         rapid.OneOf(label, rapid.StringMatching(`[ab1]([.-][ab1]){1,30}`)).Draw(t, "name"),
			}
		}), 2, 6, rapid.ID).Draw(t, "orders")
		prefix := rapid.SampledFrom([]string{"", "acme", "sthree", strings.Repeat("p", 20)}).Draw(t, "prefix")

		taken := map[string]bool{}
		for _, s := range orders {
			s.Prefix = prefix
			for _, name := range []string{
				s.Bucket(), s.Replica(s.Bucket(), "eu-west-1"), s.Replica(s.Bucket(), "ap-southeast-3"),
				s.NewReplica("old.media", "us-gov-west-1"),
			} {
				if !aws.IsBucketName(name) || strings.Contains(name, ".") || strings.HasSuffix(name, "-an") || taken[name] {
					t.Fatalf("%+v gives %q, which is invalid or taken", s, name)
				}
				if IsReplica(name) != (name != s.Bucket()) {
					t.Fatalf("%q is taken for a replica's name, or the reverse", name)
				}
				taken[name] = true
			}
		}
	})
}
