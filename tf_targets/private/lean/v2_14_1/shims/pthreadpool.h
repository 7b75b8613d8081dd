/* XNNPACK's header names this type. Its microkernels start no threads. */
typedef struct pthreadpool* pthreadpool_t;
