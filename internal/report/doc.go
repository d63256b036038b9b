// Package report renders values for people and for other programs. It decides nothing.
package report
