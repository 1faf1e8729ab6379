package controller

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/minio"
)

var (
	userName        = regexp.MustCompile(`^[a-z0-9-]{1,63}$`)
	builtInPolicies = []string{"diagnostics", "readonly", "readwrite", "writeonly"}
)

func userKind(s secrets) kind {
	return kind{
		name:   v1alpha1.UserKind,
		object: &v1alpha1.User{},
		list:   func() resource.ManagedList { return &v1alpha1.UserList{} },
		external: func(c connection) managed.ExternalClient {
			return &user{connection: c, secrets: s}
		},
		available: func(mg resource.Managed) bool {
			return as[*v1alpha1.User](mg).Status.AtProvider.ConfirmedGeneration != 0
		},
		watchesSecret: true,
	}
}

// A user is the external client for one reconcile of a User.
type user struct {
	connection
	secrets secrets

	// These are from the last read. The policy, the account and the Secret are empty if they are missing.
	id       string
	policy   string
	account  *minio.User
	secret   *corev1.Secret
	keyWorks bool
}

func (u *user) Observe(ctx context.Context, mg resource.Managed) (managed.ExternalObservation, error) {
	cr := as[*v1alpha1.User](mg)
	if !userName.MatchString(u.name) || slices.Contains(builtInPolicies, u.name) {
		if meta.WasDeleted(cr) {
			return managed.ExternalObservation{ResourceExists: false}, nil
		}
		return managed.ExternalObservation{}, fmt.Errorf(`the external name %q must be up to 63 of a-z, 0-9 and "-", and not one of MinIO's own policies`, u.name)
	}
	// The garbage collector removes the Secret.
	if meta.WasDeleted(cr) {
		err := u.readAccount(ctx, cr)
		return managed.ExternalObservation{ResourceExists: u.account != nil || u.policy != ""}, err
	}
	matches, err := u.read(ctx, cr)
	return managed.ExternalObservation{ResourceExists: u.account != nil, ResourceUpToDate: matches}, err
}

func (u *user) Create(ctx context.Context, mg resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, u.apply(ctx, as[*v1alpha1.User](mg))
}

func (u *user) Update(ctx context.Context, mg resource.Managed) (managed.ExternalUpdate, error) {
	if u.account == nil {
		return managed.ExternalUpdate{}, errMayNotCreate
	}
	return managed.ExternalUpdate{}, u.apply(ctx, as[*v1alpha1.User](mg))
}

// Delete removes the user first, because MinIO keeps a policy that is in use.
func (u *user) Delete(ctx context.Context, mg resource.Managed) (managed.ExternalDelete, error) {
	as[*v1alpha1.User](mg).Status.AtProvider = v1alpha1.UserObservation{}
	var failed failures
	if u.account == nil || failed.add("remove the user", u.minio.RemoveUser(ctx, u.id)) {
		failed.add("remove the policy", u.minio.RemovePolicy(ctx, u.name))
	}
	return managed.ExternalDelete{}, failed.err()
}

// read updates the status, and returns whether everything matches the spec.
func (u *user) read(ctx context.Context, cr *v1alpha1.User) (bool, error) {
	if err := u.readAccount(ctx, cr); err != nil {
		return false, err
	}
	// The cache can only confirm a key. A key is never replaced on its word.
	for _, from := range []client.Reader{u.secrets.kube, u.secrets.live} {
		if err := u.readKey(ctx, from, cr); err != nil {
			return false, err
		}
		if u.keyWorks && isOwnedAndWatched(cr, u.secret) {
			break
		}
	}

	observing := may(cr).ShouldOnlyObserve()
	switch {
	case u.account == nil:
		setMissing(cr)
	case observing, u.keyWorks && mayWrite(cr, u.secret) == nil:
		setReady(cr, xpv2.Available())
	default:
		setReady(cr, xpv2.Unavailable())
	}
	needsOwner := u.keyWorks && !observing && !isOwnedAndWatched(cr, u.secret)
	matches := u.keyWorks && !needsOwner && u.account.Policies == u.name && len(u.account.Groups) == 0 && u.hasPolicy(cr)
	cr.Status.AtProvider = v1alpha1.UserObservation{KeyIDIsComputable: u.account != nil && u.hasComputableID()}
	if matches {
		cr.Status.AtProvider.ConfirmedGeneration = cr.Generation
	}
	return matches, nil
}

func (u *user) readAccount(ctx context.Context, cr *v1alpha1.User) (err error) {
	if u.policy, err = u.minio.Policy(ctx, u.name); err != nil {
		return fmt.Errorf("cannot read the policy: %w", err)
	}
	if u.id, err = u.findID(ctx, cr); err != nil {
		return fmt.Errorf("cannot read the Secret: %w", err)
	}
	if u.account, err = u.minio.User(ctx, u.id); err != nil {
		return fmt.Errorf("cannot read the user: %w", err)
	}
	return nil
}

// findID goes by the policy's note. If someone has replaced or removed the policy, the Secret still has the ID.
func (u *user) findID(ctx context.Context, cr *v1alpha1.User) (string, error) {
	if id := minio.KeyIDIn(u.policy); minio.IsKeyIDOf(u.name, id) {
		return id, nil
	}
	secret, err := getSecret(ctx, u.secrets.kube, cr)
	if secret != nil && minio.IsKeyIDOf(u.name, string(secret.Data[idField])) {
		return string(secret.Data[idField]), nil
	}
	return minio.ComputableKeyID(u.name), err
}

func (u *user) hasComputableID() bool { return u.id == minio.ComputableKeyID(u.name) }

func (u *user) hasPolicy(cr *v1alpha1.User) bool {
	return minio.KeyIDIn(u.policy) == u.id && minio.SamePolicy(u.policy, cr.Spec.ForProvider.Policy)
}

func (u *user) setPolicy(ctx context.Context, document string) error {
	noted, err := minio.WithKeyID(document, u.id)
	if err == nil {
		err = u.minio.SetPolicy(ctx, u.name, noted)
	}
	if err == nil {
		u.policy = noted
	}
	return err
}

func (u *user) readKey(ctx context.Context, from client.Reader, cr *v1alpha1.User) (err error) {
	u.keyWorks = false
	if u.secret, err = getSecret(ctx, from, cr); err != nil {
		return fmt.Errorf("cannot read the Secret: %w", err)
	}
	if key, ok := keyIn(u.secret, u.id); ok && u.account != nil && u.account.Enabled() {
		if u.keyWorks, err = u.minio.KeyWorks(ctx, key); err != nil {
			return fmt.Errorf("cannot check the key in the Secret: %w", err)
		}
	}
	return nil
}

// apply fixes the permissions before the key, so that trouble with the Secret
// cannot delay their removal. Then it reads the result.
func (u *user) apply(ctx context.Context, cr *v1alpha1.User) error {
	var failed failures
	// An ID that the policy notes and no Secret has is from a try that did not end.
	_, wasGivenOut := keyIn(u.secret, u.id)
	mayBeKnown := wasGivenOut || u.hasComputableID()
	if u.account == nil && mayBeKnown {
		u.id = minio.NewKeyID(u.name)
	}
	if !u.hasPolicy(cr) {
		failed.add("set the policy", u.setPolicy(ctx, cr.Spec.ForProvider.Policy))
	}
	if u.account != nil {
		if u.account.Policies != u.name {
			failed.add("attach the policy", u.minio.AttachOnly(ctx, u.id, u.name))
		}
		for _, group := range slices.Sorted(slices.Values(u.account.Groups)) {
			failed.add("leave the group "+group, u.minio.LeaveGroup(ctx, u.id, group))
		}
	}
	if err := u.applyKey(ctx, cr); err != nil {
		failed = append(failed, err)
	}

	matches, err := u.read(ctx, cr)
	switch {
	case len(failed) > 0:
		return failed.err()
	case err == nil && !matches:
		return errors.New("MinIO accepted the changes, but the user or its policy still differs from the spec")
	}
	return err
}

// applyKey keeps a key that works, and replaces any other.
func (u *user) applyKey(ctx context.Context, cr *v1alpha1.User) error {
	// MinIO refuses every key of a disabled user, so the key can be checked only now.
	if u.account != nil && !u.account.Enabled() {
		if err := u.minio.EnableUser(ctx, u.id); err != nil {
			return fmt.Errorf("cannot enable the user: %w", err)
		}
		if _, err := u.read(ctx, cr); err != nil {
			return err
		}
	}
	// A new password alone would leave the old key's service accounts working.
	if u.account != nil && !u.keyWorks {
		if err := u.minio.RemoveUser(ctx, u.id); err != nil {
			return fmt.Errorf("cannot remove the old key: %w", err)
		}
		// Whoever knew the old key also knows its ID.
		u.id = minio.NewKeyID(u.name)
		if err := u.setPolicy(ctx, cr.Spec.ForProvider.Policy); err != nil {
			return fmt.Errorf("cannot set the policy: %w", err)
		}
	}
	if err := mayWrite(cr, u.secret); err != nil {
		return err
	}

	var failed failures
	switch {
	case u.keyWorks && !isOwnedAndWatched(cr, u.secret):
		key, _ := keyIn(u.secret, u.id)
		failed.add("adopt the Secret", u.secrets.write(ctx, cr, u.secret, key))
	case !u.keyWorks && minio.KeyIDIn(u.policy) == u.id:
		// The Secret comes last, so that a pod never gets a key that does not work yet.
		key := minio.Key{ID: u.id, Secret: minio.NewSecretKey()}
		// A key costs MinIO 64 MiB. If a quota or a webhook refuses the Secret, each retry would make one.
		trial := secrets{kube: client.NewDryRunClient(u.secrets.kube)}
		if failed.add("write the Secret", trial.write(ctx, cr, u.secret, key)) &&
			failed.add("create the user", u.minio.AddUser(ctx, key)) {
			failed.add("attach the policy", u.minio.AttachOnly(ctx, u.id, u.name))
			failed.add("write the Secret", u.secrets.write(ctx, cr, u.secret, key))
		}
	}
	return failed.err()
}
