//go:build cgo

// A job runs on other threads, over the caller's arrays. Python can raise KeyboardInterrupt between any two of its
// instructions, so no try and finally there can be sure to stop the job. Here nothing can come between.

#include <stddef.h>
#include <stdlib.h>

#include "_cgo_export.h"

// The parts of Python's C interface that are needed. They come as pointers, so that one library serves every version.
struct python {
	void *(*release_gil)(void);
	void (*take_gil)(void *thread);
	void *(*call)(void *callable, const char *format, ...);
	void *(*integer)(ptrdiff_t value);
	void (*drop)(void *object);
};

static struct python python;

// Python holds the GIL when it calls each of these, and raises the exception that is set if one returns NULL.

void sparselex_connect(const struct python *given) {
	python = *given;
	readEnvironment();
}

// follow tells the listener the job's news every so often, which is when Python handles signals. It returns what the listener
// makes of the last, or NULL if it raises. Either way the job has ended.
static void *follow(void *thread, int64_t job, void *listener) {
	for (;;) {
		int finished;
		char *news = awaitNews(job, &finished);
		python.take_gil(thread);
		void *result = python.call(listener, "y", news);
		free(news);
		int is_over = finished || !result;
		if (!is_over) {
			python.drop(result);
		}
		thread = python.release_gil();
		if (is_over) {
			endJob(job);
			python.take_gil(thread);
			return result;
		}
	}
}

// sparselex_call answers a request, which is JSON.
void *sparselex_call(char *request, void *listener) {
	void *thread = python.release_gil();
	return follow(thread, startRequest(request), listener);
}

// sparselex_encode answers a bridge.Coding, with a bridge.Form or NULL. If that is quick and has nothing
// to say, it returns the number of entries, and has started no goroutine.
void *sparselex_encode(void *coding, void *form, void *listener) {
	void *thread = python.release_gil();
	int64_t outcome = startCoding(coding, form);
	if (outcome < 0) {
		return follow(thread, -outcome, listener);
	}
	python.take_gil(thread);
	return python.integer(outcome);
}
