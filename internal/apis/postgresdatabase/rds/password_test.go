package rds_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/testpki"
)

func (w *world) setPassword(password string) {
	w.Change(passwordID, `data: {password: "`+base64.StdEncoding.EncodeToString([]byte(password))+`"}`)
	w.poll()
}

func TestAcceptingARestoredSnapshotSetsItsPassword(t *testing.T) {
	const old, chosen = "from-the-snapshot", "chosen-later"
	w := running(t, "")
	w.setPassword(chosen)
	w.aws.Replace(w.instance().ID, old)
	w.poll()
	if w.Says("ProviderError", "first-id-"); w.instance().Password != old {
		t.Error("the password changes before anyone has accepted the instance")
	}
	w.Change(instanceID, `metadata: {annotations: {objectbucket.fn.crossplane.io/first-id: null}}`)
	if w.wantAvailable(); w.instance().Password != chosen {
		t.Error("the application's password has changed")
	}
}

func TestAcceptingOnHoldSetsThePasswordAfterwards(t *testing.T) {
	w := running(t, "")
	w.setPassword("chosen-later")
	w.Set(`networks: {eu-central-1: {caBundle: not-pem}}`)
	w.aws.Replace(w.instance().ID, "from-the-snapshot")
	w.poll()
	w.Change(instanceID, `metadata: {annotations: {objectbucket.fn.crossplane.io/first-id: null}}`)
	w.Set(`networks: {eu-central-1: {caBundle: null}}`)
	w.poll()
	if w.wantAvailable(); w.instance().Password != "chosen-later" {
		t.Error("the instance has the snapshot's password")
	}
}

func TestTheSecretFollowsOnHold(t *testing.T) {
	w := running(t, "")
	w.Drop(settingsID)
	w.setPassword("chosen-on-hold")
	if w.Says("InvalidSettings"); w.secret("PGPASSWORD") != "chosen-on-hold" || w.instance().Password != "chosen-on-hold" {
		t.Error("the Secret does not open the instance")
	}
}

func TestAPasswordWithANewlineIsRefused(t *testing.T) {
	w := running(t, "")
	w.setPassword("from-echo\n")
	if w.Says("InvalidOrder", "orders-pg-password", "line break"); strings.Contains(w.Message()+w.secret("PGPASSWORD"), "from-echo") {
		t.Error("the order gives the password out")
	}
	w.setPassword("from-printf")
	w.wantAvailable()
}

func TestTheSecretHasThePlatformsCA(t *testing.T) {
	w, ca := running(t, ""), string(testpki.NewCA().PEM)
	w.Set(`networks: {eu-central-1: {caBundle: "` + strings.ReplaceAll(ca, "\n", `\n`) + `"}}`)
	w.Set(`networks: {eu-central-1: {caBundle: not-pem}}`)
	if w.Says("InvalidSettings", "caBundle", "PEM"); w.secret("DATABASE_CA") != ca {
		t.Errorf("DATABASE_CA is %q", w.secret("DATABASE_CA"))
	}
}
