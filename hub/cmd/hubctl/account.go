package main

import (
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/sortie/sortie/hub/internal/admin"
)

type accountsCommand struct{}

func (accountsCommand) Run(c *console) error {
	var accounts []admin.Account
	if err := c.call(askTimeout, admin.RouteAccounts, nil, &accounts); err != nil {
		return err
	}
	var t table
	t.add("NAME", "ROLE", "CREATED")
	for _, account := range accounts {
		t.add(account.Name, role(account), account.Created.Local().Format(time.DateTime))
	}
	return c.show(accounts, t.String())
}

func role(account admin.Account) string {
	if account.Admin {
		return "administrator"
	}
	return "player"
}

type resetCommand struct {
	Name string `arg:"" help:"The account's name."`
}

func (r resetCommand) Run(c *console) error {
	var account admin.Account
	if err := c.call(orderTimeout, admin.RouteReset, url.Values{"name": {r.Name}}, &account); err != nil {
		return err
	}
	return c.show(account, fmt.Sprintf("The password of %s is now: %s\n", account.Name, account.Password))
}

type adminCommand struct {
	Name   string `arg:"" help:"The account's name."`
	Revoke bool   `env:"-" help:"Make it an ordinary player again."`
}

func (a adminCommand) Run(c *console) error {
	var account admin.Account
	if err := c.call(orderTimeout, admin.RouteAdmin, url.Values{"name": {a.Name}, "admin": {strconv.FormatBool(!a.Revoke)}}, &account); err != nil {
		return err
	}
	return c.show(account, fmt.Sprintf("%s now has the role of %s.\n", account.Name, role(account)))
}

type deleteCommand struct {
	Name string `arg:"" help:"The account's name."`
}

func (d deleteCommand) Run(c *console) error {
	var account admin.Account
	if err := c.call(orderTimeout, admin.RouteDelete, url.Values{"name": {d.Name}}, &account); err != nil {
		return err
	}
	return c.show(account, fmt.Sprintf("Deleted the account %s.\n", account.Name))
}
