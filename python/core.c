/* riffle._core: the lifetimes of a context's handles, and the calls of a time loop, for which cffi
 * is too slow. _core.pyi describes it. Only the waits give up the interpreter's own lock. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>

#include <riffle/backend.h>

#include <pthread.h>
#include <stdbool.h>

/* A handle of the backend's. It outlives its object if that is freed during a call. */
typedef struct resource resource;
struct resource {
    void *pointer; /* NULL once it is destroyed */
    void (*destroy)(void *);
    resource *next, **link;
};

typedef struct {
    PyObject base;
    const riffle_backend *api;
    riffle_context *context; /* NULL once it is closed */
    PyThread_type_lock lock;
    unsigned long holder; /* the thread that is in a call, or 0 */
    unsigned forks;
    resource *live, *dropped;
} session;

typedef struct {
    PyObject base;
    session *owner;
    resource *held;
} handle;

static PyObject *event_type;
static unsigned forks;

static void forks_count(void)
{
    forks++;
}

static void resource_link(resource *r, resource **list)
{
    r->next = *list;
    r->link = list;
    if (r->next)
        r->next->link = &r->next;
    *list = r;
}

static void resource_unlink(resource *r)
{
    *r->link = r->next;
    if (r->next)
        r->next->link = r->link;
}

static void resource_destroy(resource *r)
{
    if (r->pointer)
        r->destroy(r->pointer);
    r->pointer = NULL;
}

static void object_free(void *object)
{
    PyTypeObject *type = Py_TYPE(object);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(object);
    Py_DECREF(type);
}

/* ---- Sessions ---- */

static bool session_fail(session *s, riffle_status status, const char *message)
{
    return PyObject_CallMethod(&s->base, "fail", "iy", (int)status, message) != NULL;
}

static bool session_check(session *s, riffle_status status)
{
    return status == RIFFLE_OK || session_fail(s, status, s->api->context_error(s->context));
}

/* A forked child lacks the driver's threads, and would wait for them for ever. */
static bool session_is_open(const session *s)
{
    return s->context && s->forks == forks;
}

static bool session_check_open(session *s)
{
    return session_is_open(s) || session_fail(s, RIFFLE_ERROR_ARGUMENT,
                                              s->context ? "the context is the parent process's"
                                                         : "the context is closed");
}

static bool session_lock(session *s)
{
    unsigned long thread = PyThread_get_thread_ident();
    if (s->holder == thread)
        return session_fail(s, RIFFLE_ERROR_ARGUMENT,
                            "a finalizer or a signal's handler cannot use a context in mid-call");
    if (!PyThread_acquire_lock(s->lock, NOWAIT_LOCK)) {
        PyThreadState *state = PyEval_SaveThread();
        PyThread_acquire_lock(s->lock, WAIT_LOCK);
        PyEval_RestoreThread(state);
    }
    s->holder = thread;
    return true;
}

static void session_sweep(session *s)
{
    for (resource *r; (r = s->dropped); free(r)) {
        s->dropped = r->next;
        if (session_is_open(s))
            resource_destroy(r);
    }
}

static void session_unlock(session *s)
{
    session_sweep(s);
    s->holder = 0;
    PyThread_release_lock(s->lock);
}

static bool session_begin(session *s)
{
    if (!session_check_open(s) || !session_lock(s))
        return false;
    /* Another thread may have closed it meanwhile. */
    if (session_check_open(s))
        return true;
    session_unlock(s);
    return false;
}

static PyObject *session_end(session *s, bool ok)
{
    session_unlock(s);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static void session_destroy(session *s)
{
    if (!session_is_open(s))
        return;
    session_sweep(s);
    for (resource *r = s->live; r; r = r->next)
        resource_destroy(r);
    riffle_context *context = s->context;
    s->context = NULL;
    PyThreadState *state = PyEval_SaveThread();
    s->api->context_destroy(context);
    PyEval_RestoreThread(state);
}

static int address_read(PyObject *number, void *out)
{
    void *address = PyLong_AsVoidPtr(number);
    memcpy(out, &address, sizeof address);
    return !PyErr_Occurred();
}

static int session_init(session *s, PyObject *args, PyObject *Py_UNUSED(keywords))
{
    s->forks = forks;
    s->lock = PyThread_allocate_lock();
    if (s->lock && PyArg_ParseTuple(args, "O&O&", address_read, &s->api, address_read, &s->context))
        return 0;
    if (!s->lock)
        PyErr_NoMemory();
    return -1;
}

static void session_free(session *s)
{
    session_destroy(s);
    if (s->lock)
        PyThread_free_lock(s->lock);
    object_free(s);
}

static PyObject *session_enter(session *s, PyObject *Py_UNUSED(args))
{
    return session_begin(s) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *session_exit(session *s, PyObject *Py_UNUSED(args))
{
    return session_end(s, true);
}

static PyObject *session_close(session *s, PyObject *wait)
{
    if (!session_is_open(s) || (s->holder && wait == Py_False))
        Py_RETURN_NONE;
    if (!session_lock(s))
        return NULL;
    session_destroy(s);
    return session_end(s, true);
}

/* ---- Handles ---- */

static PyObject *handle_new(session *s, PyObject *type, resource given)
{
    resource *r = malloc(sizeof *r);
    handle *h = r ? (handle *)PyType_GenericAlloc((PyTypeObject *)type, 0) : NULL;
    if (!h) {
        free(r);
        resource_destroy(&given);
        return PyErr_NoMemory();
    }
    *r = given;
    resource_link(r, &s->live);
    h->held = r;
    h->owner = (session *)Py_NewRef(&s->base);
    return &h->base;
}

static PyObject *session_adopt(session *s, PyObject *args)
{
    PyObject *type;
    resource given = {0};
    if (!PyArg_ParseTuple(args, "OO&O&", &type, address_read, &given.pointer, address_read,
                          &given.destroy))
        return NULL;
    return handle_new(s, type, given);
}

/* The collector may free a handle on any thread, and in the middle of a call. */
static void handle_free(handle *h)
{
    session *s = h->owner;
    resource_unlink(h->held);
    resource_link(h->held, &s->dropped);
    if (!s->holder)
        session_sweep(s);
    object_free(h);
    Py_DECREF(&s->base);
}

static PyObject *handle_session(handle *h, void *Py_UNUSED(closure))
{
    return Py_NewRef(&h->owner->base);
}

/* ---- Kernels and events ---- */

static bool scalars_bind(handle *kernel, PyObject *scalars)
{
    session *s = kernel->owner;
    PyObject *key, *given;
    for (Py_ssize_t place = 0; scalars && PyDict_Next(scalars, &place, &key, &given);) {
        const char *name = PyUnicode_AsUTF8AndSize(key, NULL);
        double value = name ? PyFloat_AsDouble(given) : -1;
        if ((value == -1 && PyErr_Occurred()) ||
            !session_check(s, s->api->kernel_bind(kernel->held->pointer, name, value)))
            return false;
    }
    return true;
}

static bool kernel_begin(handle *kernel, PyObject *args)
{
    if (!PyTuple_Size(args))
        return session_begin(kernel->owner);
    PyErr_SetString(PyExc_TypeError, "a kernel takes only scalars, by name; `launch` takes events");
    return false;
}

static PyObject *kernel_bind(handle *kernel, PyObject *args, PyObject *scalars)
{
    if (!kernel_begin(kernel, args))
        return NULL;
    return session_end(kernel->owner, scalars_bind(kernel, scalars));
}

static bool kernel_queue(handle *kernel, PyObject *scalars, size_t count, riffle_event *const *wait,
                         riffle_event **done)
{
    session *s = kernel->owner;
    return scalars_bind(kernel, scalars) &&
           session_check(s, s->api->kernel_run(kernel->held->pointer, count, wait, done));
}

static PyObject *kernel_call(handle *kernel, PyObject *args, PyObject *scalars)
{
    if (!kernel_begin(kernel, args))
        return NULL;
    return session_end(kernel->owner, kernel_queue(kernel, scalars, 0, NULL, NULL));
}

static bool events_unwrap(session *s, PyObject *events, riffle_event **wait)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(events); i++) {
        handle *event = (handle *)PyTuple_GetItem(events, i);
        if (!Py_IS_TYPE(&event->base, (PyTypeObject *)event_type)) {
            PyErr_Format(PyExc_TypeError, "a run can wait for events, not for %R", event);
            return false;
        }
        if (event->owner != s)
            return session_fail(s, RIFFLE_ERROR_ARGUMENT, "the event is of another context");
        wait[i] = event->held->pointer;
    }
    return true;
}

static PyObject *kernel_launch(handle *kernel, PyObject *events, PyObject *scalars)
{
    session *s = kernel->owner;
    size_t count = PyTuple_Size(events);
    riffle_event *done, **wait = PyMem_New(riffle_event *, count);
    PyObject *event = wait ? NULL : PyErr_NoMemory();
    if (wait && session_begin(s)) {
        if (events_unwrap(s, events, wait) && kernel_queue(kernel, scalars, count, wait, &done))
            event = handle_new(
                s, event_type,
                (resource){.pointer = done, .destroy = (void (*)(void *))s->api->event_destroy});
        session_unlock(s);
    }
    PyMem_Free(wait);
    return event;
}

static PyObject *event_done(handle *event, void *Py_UNUSED(closure))
{
    session *s = event->owner;
    int complete;
    if (!session_begin(s))
        return NULL;
    bool ok = session_check(s, s->api->event_poll(event->held->pointer, &complete));
    session_unlock(s);
    return ok ? PyBool_FromLong(complete) : NULL;
}

static PyObject *event_wait(handle *event, PyObject *Py_UNUSED(args))
{
    session *s = event->owner;
    if (!session_begin(s))
        return NULL;
    PyThreadState *state = PyEval_SaveThread();
    riffle_status status = s->api->event_wait(event->held->pointer);
    PyEval_RestoreThread(state);
    return session_end(s, session_check(s, status));
}

/* This takes no lock, whose holder may be waiting for the signal. */
static PyObject *event_signal(handle *event, PyObject *Py_UNUSED(args))
{
    session *s = event->owner;
    bool ok = session_check_open(s) &&
              (s->api->event_signal(event->held->pointer) == RIFFLE_OK ||
               session_fail(s, RIFFLE_ERROR_ARGUMENT,
                            "only an event from Context.event takes a signal, and only one"));
    return ok ? Py_NewRef(Py_None) : NULL;
}

/* ---- The module ---- */

#define METHOD(name, function, flags, text)                                                        \
    {                                                                                              \
        name, (PyCFunction)(void (*)(void))(function), flags, text                                 \
    }

static PyMethodDef session_methods[] = {METHOD("__enter__", session_enter, METH_NOARGS, NULL),
                                        METHOD("__exit__", session_exit, METH_VARARGS, NULL),
                                        METHOD("adopt", session_adopt, METH_VARARGS, NULL),
                                        METHOD("close", session_close, METH_O, NULL),
                                        {0}};
static PyType_Slot session_slots[] = {{Py_tp_init, session_init},
                                      {Py_tp_dealloc, session_free},
                                      {Py_tp_methods, session_methods},
                                      {0}};

static PyGetSetDef handle_members[] = {{.name = "_session", .get = (getter)handle_session}, {0}};
static PyType_Slot handle_slots[] = {
    {Py_tp_dealloc, handle_free}, {Py_tp_getset, handle_members}, {0}};

static PyMethodDef kernel_methods[] = {
    METHOD("bind", kernel_bind, METH_VARARGS | METH_KEYWORDS, "Sets scalars for later runs."),
    METHOD("launch", kernel_launch, METH_VARARGS | METH_KEYWORDS,
           "Queues a run behind some events, and gives the event of its end."),
    {0}};
static PyType_Slot kernel_slots[] = {
    {Py_tp_call, kernel_call}, {Py_tp_methods, kernel_methods}, {0}};

static PyMethodDef event_methods[] = {
    METHOD("wait", event_wait, METH_NOARGS, "Blocks until it is done."),
    METHOD("signal", event_signal, METH_NOARGS, "Opens a gate, from any thread."),
    {0}};
static PyGetSetDef event_members[] = {{.name = "done", .get = (getter)event_done}, {0}};
static PyType_Slot event_slots[] = {{Py_tp_doc, "The end of a run, or a gate that the host opens."},
                                    {Py_tp_methods, event_methods},
                                    {Py_tp_getset, event_members},
                                    {0}};

/* The module keeps the type. */
static PyObject *type_add(PyObject *module, PyType_Spec spec, PyObject *base)
{
    PyObject *type = PyType_FromSpecWithBases(&spec, base);
    bool added = type && PyModule_AddType(module, (PyTypeObject *)type) == 0;
    return added ? type : NULL;
}

PyMODINIT_FUNC PyInit__core(void)
{
    enum { BASE = Py_TPFLAGS_BASETYPE, ADOPTED = Py_TPFLAGS_DISALLOW_INSTANTIATION };
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "riffle._core", .m_size = -1};
    PyType_Spec sessions = {"riffle._core.Session", sizeof(session), 0, BASE, session_slots},
                handles = {"riffle._core.Handle", sizeof(handle), 0, BASE | ADOPTED, handle_slots},
                kernels = {"riffle._core.Kernel", 0, 0, BASE | ADOPTED, kernel_slots},
                events = {"riffle.Event", 0, 0, ADOPTED, event_slots};

    pthread_atfork(NULL, NULL, forks_count);
    PyObject *module = PyModule_Create(&definition);
    PyObject *handle_type = module ? type_add(module, handles, NULL) : NULL;
    event_type = handle_type ? type_add(module, events, handle_type) : NULL;
    if (!event_type || !type_add(module, kernels, handle_type) || !type_add(module, sessions, NULL))
        Py_CLEAR(module);
    return module;
}
