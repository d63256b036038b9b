package flow_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"skill-publish-verify/flow"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A flow stops to wait for an agent, and a later process carries it on.
func Example() {
	type poem struct{ Topic, Text string }

	write := func(_ context.Context, job *flow.Job, p *poem) (*flow.Suspension, error) {
		if !job.Waiting() {
			return &flow.Suspension{Brief: "write about " + p.Topic + " in poem.txt"}, nil
		}
		text, err := os.ReadFile(filepath.Join(job.Dir(), "poem.txt"))
		p.Text = string(text)
		return nil, err
	}
	poems := flow.Flow[poem]{Name: "poem", Nodes: []flow.Node[poem]{{Name: "write", Run: write}}}

	ctx := context.Background()
	root, err := os.MkdirTemp("", "jobs")
	check(err)
	defer func() { _ = os.RemoveAll(root) }()

	// The first process runs the job until it waits.
	job, err := poems.Start(root, poem{Topic: "rain"})
	check(err)
	_, suspension, err := poems.Run(ctx, job)
	check(err)
	fmt.Println("brief:", suspension.Brief)
	dir := job.Dir()
	check(job.Close())

	// The agent does its part.
	check(os.WriteFile(filepath.Join(dir, "poem.txt"), []byte("It rains."), 0o600))

	// The second process needs only the job's directory.
	job, err = flow.Open(ctx, dir)
	check(err)
	defer job.Close()
	result, _, err := poems.Run(ctx, job)
	check(err)
	fmt.Printf("%s: %s\n", result.Topic, result.Text)
	check(job.Finish())

	// Output:
	// brief: write about rain in poem.txt
	// rain: It rains.
}

// A node that is run again does not repeat the calls that succeeded.
func ExampleOnce() {
	offline := true
	measure := func(word string) (int, error) {
		fmt.Println("measuring", word)
		if word == "three" && offline {
			return 0, errors.New("offline")
		}
		return len(word), nil
	}
	sum := func(_ context.Context, job *flow.Job, total *int) (*flow.Suspension, error) {
		for _, word := range []string{"one", "three"} {
			n, err := flow.Once(job, word, func() (int, error) { return measure(word) })
			if err != nil {
				return nil, err
			}
			*total += n
		}
		return nil, nil
	}
	letters := flow.Flow[int]{Name: "letters", Nodes: []flow.Node[int]{{Name: "sum", Run: sum}}}

	ctx := context.Background()
	root, err := os.MkdirTemp("", "jobs")
	check(err)
	defer func() { _ = os.RemoveAll(root) }()
	job, err := letters.Start(root, 0)
	check(err)
	defer job.Close()

	if _, _, err := letters.Run(ctx, job); err != nil {
		fmt.Println("failed; trying again")
	}
	offline = false
	total, _, err := letters.Run(ctx, job)
	check(err)
	fmt.Println("total:", *total)
	check(job.Finish())

	// Output:
	// measuring one
	// measuring three
	// failed; trying again
	// measuring three
	// total: 8
}
