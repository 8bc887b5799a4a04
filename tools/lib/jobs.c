// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <sched.h>

#include <tools/lib/jobs.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queued = PTHREAD_COND_INITIALIZER,
		      finished = PTHREAD_COND_INITIALIZER;
static struct job *queue;
static size_t nr_workers;

static size_t nr_cores(void)
{
	static size_t count;
	cpu_set_t cores;

	if (!count)
		count = sched_getaffinity(0, sizeof(cores), &cores) ?
				MAX_CORES :
				min(CPU_COUNT(&cores), MAX_CORES);
	return count;
}

size_t jobs_to_queue(void)
{
	return min(4 * nr_cores(), 2UL * MAX_CORES);
}

/* With the lock held, does a job, or else waits for @news. */
static void work_or_wait(pthread_cond_t *news)
{
	struct job *job = queue;

	if (!job) {
		pthread_cond_wait(news, &lock);
		return;
	}
	queue = job->next;
	pthread_mutex_unlock(&lock);
	job->run(job);
	pthread_mutex_lock(&lock);
	job->is_pending = false;
	pthread_cond_signal(&finished);
}

static void *work(void *unused)
{
	pthread_mutex_lock(&lock);
	for (;;)
		work_or_wait(&queued);
	return NULL;
}

void start_job(struct job *job)
{
	struct job **link = &queue;
	pthread_t worker;

	pthread_mutex_lock(&lock);
	/* Only a backlog is worth a thread, and all gets done without any. */
	if (queue && nr_workers + 1 < nr_cores()) {
		nr_workers++;
		if (!pthread_create(&worker, NULL, work, NULL))
			pthread_detach(worker);
	}
	while (*link)
		link = &(*link)->next;
	*link = job;
	job->next = NULL;
	job->is_pending = true;
	pthread_mutex_unlock(&lock);
	pthread_cond_signal(&queued);
}

void await_job(struct job *job)
{
	pthread_mutex_lock(&lock);
	while (job->is_pending)
		work_or_wait(&finished);
	pthread_mutex_unlock(&lock);
}
