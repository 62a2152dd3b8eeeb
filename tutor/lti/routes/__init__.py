from tutor.lti.routes import admin, arriving, course, protocol

BLUEPRINTS = [protocol.blueprint, arriving.blueprint, admin.blueprint, course.blueprint]
