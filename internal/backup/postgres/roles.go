package postgres

import (
	"context"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
)

// isRefusal reports whether a healthy server has said no to a statement.
func isRefusal(err error) bool {
	state := sqlState(err)
	accidents := []string{"08", "40", "53", "57", "58", "XX"}
	return state != "" && !slices.Contains(accidents, state[:2])
}

func unlessRefused(err error) error {
	if isRefusal(err) {
		return nil
	}
	return err
}

// try runs a statement as the admin. If the server refuses it, its subject is named as missing.
func (l *load) try(ctx context.Context, subject, statement string) error {
	err := l.admin.exec(ctx, statement)
	if err != nil && l.createMissingRole(ctx, err.Error()) {
		err = l.admin.exec(ctx, statement)
	}
	if !isRefusal(err) {
		return err
	}
	log.Printf("Cannot restore %s: %v", subject, err)
	l.missing = append(l.missing, subject)
	return nil
}

var missingRole = regexp.MustCompile(`role "(.+?)" does not exist`)

// createMissingRole makes the role that a message names, with no right to log in. Without it, a grant to that
// role would fail, and with it every REVOKE of the same object.
func (l *load) createMissingRole(ctx context.Context, message string) bool {
	match := missingRole.FindStringSubmatch(message)
	return match != nil && l.admin.exec(ctx, "create role "+identifier(match[1])) == nil
}

// createRoles gives them no rights yet, since the dump's functions are about to run.
func (l *load) createRoles(ctx context.Context) error {
	existing, err := texts(ctx, l.admin, "select rolname::text from pg_roles")
	for _, r := range l.contents.Roles {
		if err == nil && !slices.Contains(existing, r.Name) {
			err = l.try(ctx, "the role "+r.Name, "create role "+identifier(r.Name))
		}
	}
	return err
}

// isForeign reports whether the source had another owner than the new database has. The new one then owns every object.
func (l *load) isForeign() bool { return l.contents.Database.Owner != l.appLogin.user.Name }

// A superuser gets nothing back: the dump's functions could have changed the object, and would then run as that user.
func (l *load) restoreOwners(ctx context.Context) error {
	if l.isForeign() {
		return nil
	}
	for _, name := range l.contents.SuperusersObjects {
		l.missing = append(l.missing, "the superuser as the owner of "+name)
	}
	for _, o := range l.contents.Owners {
		if err := l.try(ctx, "the owner of "+o.Object, "alter "+o.Object+" owner to "+identifier(o.Role)); err != nil {
			return err
		}
	}
	return nil
}

// predecessors are the source's roles that the application's user takes the place of.
func (l *load) predecessors() (names []string) {
	for _, r := range l.contents.Roles {
		wasTheApplications := r.Name == l.contents.User || r.Name == l.contents.Database.Owner
		if wasTheApplications && r.Name != l.appLogin.user.Name {
			names = append(names, r.Name)
		}
	}
	return names
}

func (l *load) restoreRoles(ctx context.Context) error {
	for _, r := range l.contents.Roles {
		for _, attribute := range r.Attributes {
			subject := "the attribute " + attribute + " of the role " + r.Name
			if attribute == "superuser" || attribute == "replication" {
				l.missing = append(l.missing, subject)
			} else if err := l.restoreAttribute(ctx, subject, r.Name, attribute); err != nil {
				return err
			}
		}
	}
	memberships := slices.Clone(l.contents.Memberships)
	for _, name := range l.predecessors() {
		memberships = append(memberships, Membership{Role: name, Member: l.appLogin.user.Name, Inherits: true, CanSet: true})
	}
	for _, m := range memberships {
		if err := l.try(ctx, "the membership of "+m.Member+" in "+m.Role, m.statement(l.admin.version())); err != nil {
			return err
		}
	}
	return nil
}

// The application's user must be able to log in with the order's Secret, whatever the source had.
func (l *load) restoreAttribute(ctx context.Context, subject, role, attribute string) error {
	isAboutLogin := attribute == "login" || strings.HasPrefix(attribute, "valid until")
	if role == l.appLogin.user.Name && isAboutLogin {
		return nil
	}
	return l.try(ctx, subject, "alter role "+identifier(role)+" "+attribute)
}

func (m Membership) statement(version int32) string {
	const firstWithOptions = 16
	grant := "grant " + identifier(m.Role) + " to " + identifier(m.Member)
	switch {
	case version >= firstWithOptions:
		return fmt.Sprintf("%s with admin %t, inherit %t, set %t", grant, m.IsAdmin, m.Inherits, m.CanSet)
	case m.IsAdmin:
		return grant + " with admin option"
	default:
		return grant
	}
}

// needPasswords returns the restored roles that could log in.
func (l *load) needPasswords() (names []string) {
	for _, r := range l.contents.Roles {
		if r.Name != l.appLogin.user.Name && slices.Contains(r.Attributes, "login") {
			names = append(names, r.Name)
		}
	}
	return names
}
